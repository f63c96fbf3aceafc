use tower_lsp::lsp_types::*;
use xpvet_syntax::template::TokenKind;

use super::server::Server;
use crate::ide::colours;

static LEGEND: [(SemanticTokenType, &[TokenKind]); 8] = [
    (SemanticTokenType::KEYWORD, &[TokenKind::Keyword, TokenKind::Constant, TokenKind::Delimiter]),
    (SemanticTokenType::FUNCTION, &[TokenKind::Function]),
    (SemanticTokenType::VARIABLE, &[TokenKind::Variable, TokenKind::Dot]),
    (SemanticTokenType::PROPERTY, &[TokenKind::Field]),
    (SemanticTokenType::STRING, &[TokenKind::String]),
    (SemanticTokenType::NUMBER, &[TokenKind::Number]),
    (SemanticTokenType::OPERATOR, &[TokenKind::Operator]),
    (SemanticTokenType::COMMENT, &[TokenKind::Comment]),
];

pub(super) fn capability() -> SemanticTokensServerCapabilities {
    let legend = SemanticTokensLegend {
        token_types: LEGEND.iter().map(|(ty, _)| ty.clone()).collect(),
        token_modifiers: Vec::new(),
    };
    SemanticTokensOptions { legend, full: Some(SemanticTokensFullOptions::Bool(true)), ..Default::default() }.into()
}

impl Server {
    pub(super) fn semantic_tokens(&mut self, uri: &Url) -> Option<SemanticTokensResult> {
        self.in_file(uri, |server, root, file| {
            let (lines, mut previous) = (server.lines(root, file), Position::default());
            let data =
                colours::tokens(&root.project, root.host_of(file), file).into_iter().filter_map(|(range, kind)| {
                    let token_type = LEGEND.iter().position(|(_, kinds)| kinds.contains(&kind))? as u32;
                    let Range { start, end } = lines.range(range);
                    let before = std::mem::replace(&mut previous, start);
                    Some(SemanticToken {
                        delta_line: start.line - before.line,
                        delta_start: start.character - if start.line == before.line { before.character } else { 0 },
                        length: end.character.checked_sub(start.character)?,
                        token_type,
                        token_modifiers_bitset: 0,
                    })
                });
            Some(SemanticTokens { result_id: None, data: data.collect() }.into())
        })
    }
}
