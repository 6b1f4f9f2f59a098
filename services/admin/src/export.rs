//! All that SQL holds of one account, to hand to its player.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{AdminError, History, Profile, StoreAdmin, show::AccountState};

/// It has no password's hash and no session.
#[derive(Debug, Serialize)]
pub struct Export {
    name: String,
    account: AccountState,
    ignores: Vec<String>,
    characters: Vec<Character>,
}

#[derive(Debug, Serialize)]
struct Character {
    #[serde(flatten)]
    profile: Profile,
    friends: Vec<String>,
    /// The stored numbers that the rest is read from, with those that nothing else shows.
    sheet: BTreeMap<String, i64>,
    progress: BTreeMap<String, i64>,
    history: History,
}

impl StoreAdmin {
    pub async fn export_account(&self, name: &str) -> Result<Export, AdminError> {
        let (account, mut characters) = (self.account(name).await?, Vec::new());
        for world in self.database.worlds_of(account.id).await? {
            let (.., record) = self.record(name, Some(&world)).await?;
            let ties = self.database.contacts_of(record.id).await?.ties.remove(&record.id);
            characters.push(Character {
                profile: self.show(name, Some(&world)).await?,
                friends: ties.into_iter().flat_map(|ties| ties.friends).map(|it| it.name).collect(),
                sheet: record.belongings.sheet.entries,
                progress: record.state.progress.unwrap_or_default().entries,
                history: self.history(name, Some(&world), None, None).await?,
            });
        }
        Ok(Export {
            account: self.account_state(&account).await?,
            ignores: self.database.ignored_by(account.id).await?,
            name: account.name,
            characters,
        })
    }
}
