//! The fields of Kubernetes' kinds that Go decodes from base64.

use base64::DecodeError;
use base64::alphabet::STANDARD;
use base64::engine::{Engine, GeneralPurpose, GeneralPurposeConfig};

use super::input::Manifest;
use super::output::Failure;

const AS_IN_GO: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));

/// The first value that is not base64.
pub(super) fn failure(manifest: &Manifest) -> Option<Failure> {
    let field = match manifest.type_names() {
        ("", "v1", "Secret") => "data",
        ("", "v1", "ConfigMap") => "binaryData",
        _ => return None,
    };
    manifest.node.entries_at(&[field]).iter().find_map(|entry| {
        let text = entry.node.as_text()?.replace(['\r', '\n'], "");
        let is_foreign = |byte: u8| !byte.is_ascii_alphanumeric() && !b"+/=".contains(&byte);
        let at = match AS_IN_GO.decode(&text).err()? {
            DecodeError::InvalidByte(at, _) => at,
            _ => text.len() / 4 * 4,
        };
        let at = text.bytes().position(is_foreign).unwrap_or(at);
        Some(Failure::of_decoding(format!("illegal base64 data at input byte {at}"), manifest.place(entry.node.range)))
    })
}
