//! Why these occurrences are one group, and why it ranks where it does.

use leptos::prelude::*;

use crate::app::{App, ui};
use crate::protocol::LogId;
use crate::report::{Failure, KeyPart, Reason};

pub fn folds(_: App, _: LogId, failure: &Failure) -> AnyView {
    let mut folds = Vec::new();
    if !failure.key.is_empty() {
        let (counted, ignored): (Vec<_>, Vec<_>) = failure.key.iter().partition(|part| part.ignored.is_none());
        let mut content = vec![ui::paragraph("muted", "Failures are grouped when all of this is the same:")];
        content.extend(counted.into_iter().map(key_part));
        if !ignored.is_empty() {
            content.push(ui::paragraph("muted", "Ignored:"));
            content.extend(ignored.into_iter().map(key_part));
        }
        folds.push(ui::fold("why", "Why this group", content));
    }
    if !failure.reasons.is_empty() {
        folds.push(ui::fold("why", "Why it was picked", failure.reasons.iter().map(reason).collect()));
    }
    folds.into_any()
}

fn key_part(part: &KeyPart) -> AnyView {
    let text = match &part.ignored {
        None => vec![ui::text("mono", &part.text)],
        Some(why) => vec![ui::text("mono muted", &part.text), ui::text("ignored-because", why)],
    };
    ui::block("key-part", vec![ui::text("muted", &part.role), ui::block("", text)])
}

fn reason(reason: &Reason) -> AnyView {
    let class = if reason.weight < 0 { "weight against" } else { "weight" };
    ui::block("reason", vec![ui::text(class, format!("{:+}", reason.weight)), ui::text("", &reason.signal)])
}
