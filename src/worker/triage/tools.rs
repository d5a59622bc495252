//! The rules for a team's own tools, as the browser remembers them.

use wasm_bindgen::JsCast;
use web_sys::File;

use super::{Settings, attached_text, settle};
use crate::engine::ToolRules;
use crate::protocol::team::{ChangeRules, ExportRules, ListRules, RuleFile};
use crate::protocol::triage::Changed;
use crate::protocol::{Handle, Problem};
use crate::worker::Call;

/// The rules in `text`, and a sentence for each part that is passed over.
pub fn compiled(text: &str) -> Result<(ToolRules, Vec<String>), Problem> {
    let mut rules = ToolRules::default();
    let remarks =
        rules.add(text).map_err(|error| Problem::new("These rules cannot be used", format!("At {error}.")))?;
    Ok((rules, remarks))
}

impl Handle<ListRules> for Call {
    async fn handle(&self, _: ListRules) -> Result<Vec<RuleFile>, Problem> {
        self.triage.read_settings().await;
        Ok(self.triage.settings.borrow().rules.clone())
    }
}

impl Handle<ExportRules> for Call {
    async fn handle(&self, _: ExportRules) -> Result<String, Problem> {
        let settings = self.triage.settings.borrow();
        Ok(ToolRules::of(settings.rules.iter().filter(|file| !file.is_sites).map(|file| &file.text)).to_json())
    }
}

impl Handle<ChangeRules> for Call {
    async fn handle(&self, change: ChangeRules) -> Result<Changed, Problem> {
        let (old, new) = match change {
            ChangeRules::Replace { old, new } => (old, new),
            ChangeRules::AddFile => {
                let text = attached_text(self).await?;
                let name = self.files[0].unchecked_ref::<File>().name();
                let old =
                    self.triage.settings.borrow().rules.iter().find(|it| it.name == name && !it.is_sites).cloned();
                (old, Some(RuleFile { name, text, is_sites: false }))
            }
        };
        let problems = new.as_ref().map(|file| compiled(&file.text)).transpose()?.unwrap_or_default().1;
        let replace = |Settings { rules, .. }: &mut Settings| {
            let is_replaced = |file: &RuleFile| old.iter().chain(&new).any(|it| it == file);
            let place = rules.iter().position(is_replaced).unwrap_or(rules.len());
            rules.retain(|file| !is_replaced(file));
            rules.splice(place..place, new.clone());
        };
        self.triage.change_settings(replace).await;
        settle(self).await;
        self.publish();
        Ok(Changed { summary: new.map(|file| format!("Saved {}.", file.name)).unwrap_or_default(), problems })
    }
}
