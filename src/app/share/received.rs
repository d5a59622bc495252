//! Opening a link: its report, its view, the notice that it is an excerpt, and the way to the full log.

use leptos::prelude::*;

use crate::app::ui::{self, Icon};
use crate::app::{App, format, sources};
use crate::link;
use crate::protocol::logs::Close;
use crate::protocol::{LogId, Problem};
use crate::report::{LeftOut, LogReport, MaskKind, Shared, View};

/// The excerpt whose full log was asked for, and how many logs were open then.
type Asked = StoredValue<Option<(LogId, usize)>>;

/// Tells whether `text` is a Faultline link, good or damaged.
pub fn open_link(app: App, text: &str) -> bool {
    match link::decode(text) {
        Err(link::Error::NotALink) => return false,
        Err(error) => app.alert(Problem::new(error.to_string(), error.advice())),
        Ok(Shared { report, view, left_out }) => {
            app.share.reset();
            app.show_excerpt(report);
            reopen(app, &view, left_out);
        }
    }
    true
}

/// Shows a report that has just arrived as its sender saw it.
pub fn reopen(app: App, view: &View, left_out: LeftOut) {
    app.share.received_note.set(view.note.clone());
    app.share.left_out.set(left_out);
    untrack(|| restore(app, view));
}

fn restore(app: App, view: &View) {
    let Some(log) = app.log_id(view.log) else { return };
    // Today's rules may give the full log's failure another fingerprint than the link has.
    let is_listed =
        |fingerprint: &String| app.report.read().groups.iter().any(|group| group.fingerprint == *fingerprint);
    app.choose_among(&[log]);
    app.viewer.restore(app, &View { failure: view.failure.clone().filter(is_listed), ..view.clone() });
}

pub(super) fn banner(app: App) -> AnyView {
    let asked: Asked = StoredValue::new(None);
    Effect::new(move |before: Option<Option<View>>| match (app.busy.get(), before.flatten()) {
        (true, before) => before.or_else(|| Some(untrack(|| app.viewer.view(app)))),
        (false, before) => {
            untrack(|| meet_full_log(app, asked, before.unwrap_or_default()));
            None
        }
    });
    let excerpt = ui::live(move || {
        let Some(id) = app.shown_log().filter(|&id| !app.has_text(id)) else { return ui::nothing() };
        app.log(id, |log| excerpt_notice(app, id, log, asked)).unwrap_or_else(ui::nothing)
    });
    let note = ui::live(move || match app.share.received_note.get() {
        note if note.is_empty() => ui::nothing(),
        note => ui::block(
            "notice sender-note",
            vec![ui::text("notice-title", "The sender's note"), ui::paragraph("notice-text", note)],
        ),
    });
    vec![excerpt, note].into_any()
}

fn excerpt_notice(app: App, id: LogId, log: &LogReport, asked: Asked) -> AnyView {
    let held = log.quoted_lines().len() as u64;
    let lines = format::count(log.lines, "line");
    let is_whole = held >= log.lines;
    let mut text = if is_whole {
        format!("Shared report. It holds all {lines} of the log, without colour or timestamps.")
    } else {
        format!("This is an excerpt: {} of the log's {lines}.", format::number(held))
    };
    let left_out = app.share.left_out.get().describe().unwrap_or_default();
    let load = match &log.source {
        Some(source) if !MaskKind::is_in(source) => {
            text += &format!(" It came from {}.", source.split('/').nth(2).unwrap_or_default());
            let source = source.clone();
            ui::styled_button("button small", Some(Icon::Download), "Load the full log", move || {
                asked.set_value(Some((id, app.logs.read_untracked().len())));
                sources::open_url(app, source.clone());
            })
        }
        _ if is_whole => ui::nothing(),
        source => {
            text += if source.is_some() { " The log's address held something private, which was masked." } else { "" };
            text += " If you have the log, drop it here.";
            ui::nothing()
        }
    };
    let text = ui::block("notice-text", vec![ui::text("", text + " "), ui::text("muted", left_out)]);
    ui::block("notice excerpt", vec![ui::icon(Icon::Link), text, load])
}

/// Once a load has ended: a log that an excerpt was cut from takes the excerpt's place, and the view from before.
fn meet_full_log(app: App, asked: Asked, mut view: View) {
    let (report, statuses) = (app.report.get(), app.logs.get());
    let full_of = |index: usize| {
        let is_full =
            |other: &usize| statuses[*other].has_text && report.logs[*other].digest == report.logs[index].digest;
        if statuses[index].has_text { None } else { (0..statuses.len()).find(is_full) }
    };
    let fulls: Vec<_> = (0..statuses.len()).map(full_of).collect();
    let replaced: Vec<_> = statuses.iter().zip(&fulls).filter_map(|(log, full)| full.map(|_| log.id)).collect();

    if let Some((excerpt, _)) = asked.get_value().filter(|&(_, open)| statuses.len() > open) {
        asked.set_value(None);
        if !replaced.contains(&excerpt) {
            let advice = "Its job may have gone on or run again, so line numbers may differ. The link's excerpt stays open beside it.";
            app.alert(Problem::new("The log has changed since the link was made", advice));
        }
    }
    if replaced.is_empty() {
        return;
    }
    let renumber = |index: usize| {
        let index = fulls.get(index).copied().flatten().unwrap_or(index);
        index - fulls.iter().take(index).flatten().count()
    };
    view.log = renumber(view.log);
    view.bookmarks.iter_mut().for_each(|bookmark| bookmark.log = renumber(bookmark.log));
    app.while_busy(async move {
        if app.ask(Close(replaced)).await.is_ok() {
            untrack(|| restore(app, &view));
            app.toast("The full log has taken the excerpt's place");
        }
    });
}
