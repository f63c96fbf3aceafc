use xpvet_syntax::yaml::{Node, Type};

/// One entry of `transforms`: a `type`, and a block of the same name that configures it.
pub struct Transform {
    pub node: Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StringOperation {
    Format,
    Convert,
    TrimPrefix,
    TrimSuffix,
    Regexp,
    Join,
    Replace,
}

impl StringOperation {
    /// Each with its name, and the key that configures it.
    pub const ALL: [(Self, &str, &str); 7] = [
        (Self::Format, "Format", "fmt"),
        (Self::Convert, "Convert", "convert"),
        (Self::TrimPrefix, "TrimPrefix", "trim"),
        (Self::TrimSuffix, "TrimSuffix", "trim"),
        (Self::Regexp, "Regexp", "regexp"),
        (Self::Join, "Join", "join"),
        (Self::Replace, "Replace", "replace"),
    ];
}

impl Transform {
    pub const TYPES: [&str; 5] = ["map", "match", "math", "string", "convert"];

    pub const CONVERSIONS: [(&str, Type); 7] = [
        ("string", Type::String),
        ("bool", Type::Boolean),
        ("int64", Type::Integer),
        ("int", Type::Integer),
        ("float64", Type::Number),
        ("object", Type::Object),
        ("array", Type::Array),
    ];

    pub(super) fn read(node: &Node) -> Self {
        Self { node: node.clone() }
    }

    /// The type and its block, if both are there.
    pub fn configured(&self) -> Option<(&str, &Node)> {
        let ty = self.node.str_at(&["type"])?;
        Some((ty, self.node.get(ty).filter(|block| block.is_map())?))
    }

    /// For a `convert` transform: the type of its result.
    pub fn converts_to(&self) -> Option<Type> {
        let ("convert", block) = self.configured()? else { return None };
        let written = block.str_at(&["toType"])?;
        Self::CONVERSIONS.into_iter().find(|(name, _)| *name == written).map(|(_, ty)| ty)
    }

    /// For a `string` transform: its operation, and the value that configures that. Without `type` it is the native
    /// default, `Format`.
    pub fn string_operation(&self) -> Option<(StringOperation, &Node)> {
        let ("string", block) = self.configured()? else { return None };
        let written = block.get("type").map_or(Some("Format"), Node::as_str)?;
        let (operation, _, key) = StringOperation::ALL.into_iter().find(|(_, name, _)| *name == written)?;
        Some((operation, block.get(key)?))
    }
}
