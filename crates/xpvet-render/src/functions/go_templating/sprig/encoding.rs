//! JSON, base64 and hashes.

use data_encoding::BASE32;

use super::super::call::{Call, Function};
use crate::failure::{Cause, Result, unsupported};
use crate::go::json::{self, Style};
use crate::go::{self, Any, codec};

const COMPACT: Style = Style { is_indented: false, keeps_html: false };
const PRETTY: Style = Style { is_indented: true, ..COMPACT };

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "toJson" => |call| to_json(call, COMPACT).or_else(hidden),
        "toPrettyJson" => |call| to_json(call, PRETTY).or_else(hidden),
        "mustToJson" => |call| to_json(call, COMPACT),
        "mustToPrettyJson" => |call| to_json(call, PRETTY),
        "toRawJson" | "mustToRawJson" => |call| to_json(call, Style { keeps_html: true, ..COMPACT }),
        "fromJson" => |call| paid(call, json::read(call.str(0)?).unwrap_or_default()),
        "mustFromJson" => |call| paid(call, json::read(call.str(0)?)?),
        "b64enc" => |call| Ok(codec::base64(call.str(0)?).into()),
        "b64dec" => |call| {
            let decoded = codec::from_base64(call.str(0)?);
            decoded.error.map_or_else(|| go::text_of(decoded.bytes), Ok).map(Any::from)
        },
        "b32enc" => |call| Ok(BASE32.encode(call.str(0)?.as_bytes()).into()),
        "b32dec" => |call| {
            let bytes = BASE32.decode(call.str(0)?.replace(['\r', '\n'], "").as_bytes());
            go::text_of(bytes.map_err(|_| unsupported("text that is not base32"))?).map(Any::from)
        },
        "sha1sum" => |call| Ok(codec::sha1(call.str(0)?).into()),
        "sha256sum" => |call| Ok(codec::sha256(call.str(0)?).into()),
        "sha512sum" => |call| Ok(codec::sha512(call.str(0)?).into()),
        "adler32sum" => |call| Ok(codec::adler32(call.str(0)?).into()),
        _ => return None,
    })
}

fn to_json(call: &Call<'_>, style: Style) -> Result<Any> {
    json::write(&call.deep(0)?, style).map(Any::from)
}

/// Go's own failures become an empty string. Our limits do not.
fn hidden(failure: crate::Failure) -> Result<Any> {
    if failure.cause == Cause::Fatal { Ok("".into()) } else { Err(failure) }
}

fn paid(call: &Call<'_>, value: Any) -> Result<Any> {
    call.budget.spend_on_all(&value).map(|()| value)
}
