//! Reads a whole log for its secrets and user names. What is shared may hold one bare, far from the line that names it.

use std::sync::Arc;

use super::private_key::Block;
use super::{Learnt, Scope, rules};
use crate::engine::rules::ToolRules;
use crate::engine::text::Line;
use crate::limits::RULE_LINE_BYTES;
use crate::report::MaskKind;

#[derive(Default)]
pub(crate) struct Survey {
    learnt: Learnt,
    team: Arc<ToolRules>,
    block: Block,
    /// The start of a line whose end is yet to come.
    carry: Vec<u8>,
}

impl Survey {
    pub fn following(team: Arc<ToolRules>) -> Self {
        Self { team, ..Self::default() }
    }

    /// Compiles the rules whose triggers most logs hold.
    #[cfg(all(target_arch = "wasm32", feature = "worker"))]
    pub fn warm_up() {
        Self::default().read(b"env password=a curl https://b@example.org/home/c/ mysql login ... -us machine user=d");
    }

    /// Takes a log's decoded text, in any chunks.
    pub fn push(&mut self, chunk: &[u8]) {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', chunk) {
            if self.carry.is_empty() {
                self.read(&chunk[start..end]);
            } else {
                self.carry.extend_from_slice(&chunk[start..end]);
                self.read_carry();
            }
            start = end + 1;
        }
        self.carry.extend_from_slice(&chunk[start..]);
        if self.carry.len() >= RULE_LINE_BYTES {
            self.read_carry();
        }
    }

    pub fn finish(mut self) -> Learnt {
        self.read_carry();
        self.learnt
    }

    fn read_carry(&mut self) {
        let line = std::mem::take(&mut self.carry);
        self.read(&line);
    }

    fn read(&mut self, raw: &[u8]) {
        if self.block != Block::Key && !self.team.has_secrets() && !rules::may_find(raw) {
            return;
        }
        // A carriage return hides what stands before it, but only from a terminal.
        for part in raw.split(|&byte| byte == b'\r').filter(|part| !part.is_empty()) {
            let line = Line::new(part);
            let mut found = rules::find(line.shown(), Scope::SecretsAndPeople);
            if self.block == Block::Key || line.shown().contains("PRIVATE KEY") {
                self.block.find(line.shown(), &mut found);
            }
            found.into_iter().for_each(|found| self.learnt.note(&line.shown()[found.range], found.kind));
            let taught = self.team.secrets_in(line.visible()).unwrap_or_default();
            taught.into_iter().for_each(|range| self.learnt.note(&line.visible()[range], MaskKind::Token));
        }
    }
}
