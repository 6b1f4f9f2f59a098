//! News of quests, waystones and trades. A zone sends states, and the news is what changed.

use std::{collections::BTreeMap, fmt, sync::Arc};

use waystone_game::{QuestState, content::Quest};
use waystone_proto::{
    QuestId,
    v1::{Sheet, TradeState},
};

use super::{Notice, Session};
use crate::Trade;

/// What the player was last told of each quest: its state, and the count of each objective.
pub(super) type Told = BTreeMap<QuestId, (QuestState, Vec<u32>)>;

/// It prints as one sentence.
#[derive(Debug, Clone, PartialEq)]
pub struct QuestNews {
    pub quest: Arc<Quest>,
    pub state: QuestState,
    /// The objective that has come on, by its place in the list, and its new count.
    pub progress: Option<(usize, u32)>,
    /// It was under way, and is on offer again.
    pub is_abandoned: bool,
}

impl fmt::Display for QuestNews {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Quest { name, giver, ender, objectives, .. } = &*self.quest;
        match (self.state, self.progress) {
            _ if self.is_abandoned => write!(f, "You give up \"{name}\"."),
            (QuestState::Done, _) => write!(f, "\"{name}\" is done. Go to the {ender}."),
            (QuestState::Active, None) => write!(f, "You take on \"{name}\"."),
            (QuestState::Active, Some((index, have))) => {
                write!(f, "{}: {have} of {}.", objectives[index].text, objectives[index].count)
            }
            (QuestState::Rewarded, _) => write!(f, "You finish \"{name}\"."),
            (QuestState::Offered | QuestState::Locked, _) => {
                write!(f, "The {giver} has a quest for you: \"{name}\".")
            }
        }
    }
}

impl Session {
    /// At a login, only a tutorial that is on offer is news.
    pub(super) fn review_quests(&mut self) {
        let Some(scene) = &self.scene else { return };
        let (journal, before) = (scene.journal(self.now), self.quests_told.take());
        // Another zone's content may lack some, and they are no news when they are back.
        let (mut told, mut news) = (before.clone().unwrap_or_default(), Vec::new());
        for (quest, state) in journal.quests() {
            let objectives = quest.objectives.iter().filter(|_| state.is_under_way());
            let counts: Vec<_> = objectives.map(|objective| journal.have(objective)).collect();
            let old = before.as_ref().and_then(|before| before.get(&quest.id));
            let was_under_way = old.is_some_and(|(state, _)| state.is_under_way());
            let changes =
                || old.into_iter().flat_map(|(_, old)| old.iter().zip(&counts)).enumerate();
            let progress =
                changes().find(|(_, (old, new))| new > old).map(|(index, (_, new))| (index, *new));
            let is_news = match (&before, old) {
                (None, _) => quest.is_tutorial && state == QuestState::Offered,
                _ if was_under_way && state == QuestState::Active => progress.is_some(),
                (_, old) => old.is_none_or(|(old, _)| *old != state),
            };
            if is_news {
                let is_abandoned = was_under_way && state == QuestState::Offered;
                news.push(QuestNews { quest: quest.clone(), state, progress, is_abandoned });
            }
            told.insert(quest.id, (state, counts));
        }
        self.quests_told = Some(told);
        // What has ended comes before what it leads to.
        news.sort_by_key(|news| news.state == QuestState::Offered);
        news.into_iter().for_each(|news| self.notify(Notice::Quest(news)));
    }

    pub(super) fn on_journal(&mut self, progress: Sheet) {
        let Some(scene) = &mut self.scene else { return };
        let names = |scene: &crate::Scene| -> Vec<_> {
            scene.waystones().map(|(_, it)| it.name.clone()).collect()
        };
        let known = names(scene);
        scene.progress = progress;
        for name in names(scene).into_iter().filter(|name| !known.contains(name)) {
            self.notify(Notice::FoundWaystone(name));
        }
        self.review_quests();
    }

    pub(super) fn on_trade(&mut self, trade: Trade) {
        let Some(scene) = &mut self.scene else { return };
        let is_unwanted = trade.they_asked && self.requests.ignores(&trade.with);
        let is_anothers = scene
            .trade
            .as_ref()
            .is_some_and(|current| current.with != trade.with && !current.is_over());
        let is_known = trade.state == TradeState::Open && scene.trade.as_ref() == Some(&trade);
        if is_unwanted || is_known || trade.is_over() && is_anothers {
            return;
        }
        scene.trade = Some(trade.clone());
        self.notify(Notice::Trade(trade.into()));
    }

    /// The trade has not come along. One that the player had agreed to may have happened.
    pub(super) fn drop_trade(&mut self, trade: Option<Trade>) {
        if let Some(trade) = trade.filter(|trade| !trade.is_over() && !trade.mine.has_agreed) {
            self.notify(Notice::Trade(Trade { state: TradeState::Cancelled, ..trade }.into()));
        }
    }
}
