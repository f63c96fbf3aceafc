//! Random values. They have the right shape, and are not fit to be secrets.

use super::super::call::{Call, Function};
use crate::failure::{Result, fatal};
use crate::go::{self, Any, codec};

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "randAlphaNum" => |call| text(call, fastrand::Rng::alphanumeric),
        "randAlpha" => |call| text(call, fastrand::Rng::alphabetic),
        "randNumeric" => |call| text(call, |random| random.digit(10)),
        "randAscii" => |call| text(call, |random| random.char(' '..='~')),
        "randBytes" => |call| {
            go::check_length(call.count(0)?)?;
            Ok(codec::base64((0..call.count(0)?).map(|_| call.random.u8(..)).collect::<Vec<_>>()).into())
        },
        "randInt" => |call| match call.int(0)?..call.int(1)? {
            range if range.is_empty() => Err(fatal("the second number must be the greater")),
            range => Ok(Any::int(call.random.i64(range))),
        },
        "uuidv4" => |call| Ok(codec::uuid(call.random.u128(..).to_be_bytes(), 4).into()),
        "shuffle" => |call| {
            let mut characters: Vec<char> = call.str(0)?.chars().collect();
            call.random.shuffle(&mut characters);
            Ok(String::from_iter(characters).into())
        },
        _ => return None,
    })
}

fn text(call: &mut Call<'_>, character: fn(&mut fastrand::Rng) -> char) -> Result<Any> {
    let count = usize::try_from(call.int(0)?).unwrap_or(0);
    go::check_length(count)?;
    Ok((0..count).map(|_| character(call.random)).collect::<String>().into())
}
