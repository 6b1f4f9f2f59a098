//! Maintenance: players are warned as it nears, and saved and disconnected once it has begun.

use waystone_proto::{
    CloseReason,
    v1::{Chat, to_client::Message},
};
use waystone_records::Maintenance;

use super::Zone;

impl Zone {
    /// It acts only on what SQL has just said, so that nobody is put out once maintenance is over.
    pub(super) fn on_maintenance_read(&mut self, plan: Option<Maintenance>) {
        let Self { connections, realms, travel, warnings, cx, .. } = self;
        let has_begun = plan.as_ref().is_some_and(Maintenance::has_begun);
        let Some(line) = warnings.line_for(plan) else { return };
        let players: Vec<_> = travel.states().map(|(character, _)| character).collect();
        for character in players {
            if connections.link_of(character).is_some_and(|id| warnings.is_news_to(id)) {
                cx.tell(
                    character,
                    Message::Chat(Chat { lines: vec![line.clone()], ..Chat::default() }),
                );
            }
            if has_begun {
                travel.leave(character, CloseReason::Maintenance, realms, cx);
            }
        }
    }
}
