//! Talking to NPCs. What they say goes to the one who asked, and to nobody else.

use rand::RngExt;
use waystone_game::{
    Land,
    chat::{check_line, split_to_fit},
    content::Stories,
};
use waystone_proto::{
    CharacterId, same_name,
    v1::{Channel, Chat, Denial, Line, Talk, to_client::Message},
};

use super::Social;
use crate::{Action, Requester, context::Context, realms::Realms};

const MAX_STORY_WORDS: usize = 12;

impl Social {
    pub(crate) fn talk(
        &mut self,
        character: CharacterId,
        requester: Requester,
        talk: &Talk,
        realms: &mut Realms,
        cx: &mut Context,
    ) -> Result<(), Denial> {
        let (realm, unit) = realms.locate(character);
        let (land, here) = (realm.land().clone(), realm[unit].body.position);
        let named = land.npcs().iter().filter(|(_, npc)| same_name(&npc.name, &talk.npc));
        let nearest =
            named.map(|(at, npc)| (at.distance(here), npc)).min_by(|a, b| a.0.total_cmp(&b.0));
        let (distance, npc) = nearest.ok_or(Denial::NoSuchNpc)?;
        if distance > land.content.rules.talk_reach {
            return Err(Denial::OutOfReach);
        }
        let words = match check_line(&talk.words) {
            Err(Denial::EmptyLine) => String::new(),
            line => plain_words(line?),
        };
        realm.talk_to(unit, &npc.name);
        match npc.stories.as_ref().filter(|_| !words.is_empty()) {
            Some(stories) => {
                realm.allow_story(unit)?;
                let listener = self.listener(character).ok_or(Denial::OnTheMove)?;
                listener.stories.push((requester, words.clone()));
                let (npc, prompt) = (npc.name.clone(), stories.prompt.clone());
                cx.act(Action::Story { requester, npc, prompt, words });
            }
            None => recite(character, requester, &npc.name, npc.lines.clone(), cx),
        }
        Ok(())
    }

    pub(crate) fn on_story(
        &mut self,
        requester: Requester,
        npc: &str,
        story: Option<String>,
        land: &Land,
        cx: &mut Context,
    ) {
        let Requester::Player { character, .. } = requester else { return };
        let Some(awaited) = self.listener(character).map(|it| &mut it.stories) else { return };
        let Some(index) = awaited.iter().position(|(it, _)| *it == requester) else { return };
        let (_, words) = awaited.remove(index);

        let written = || {
            let stories = land.content.npc(npc)?.stories.as_ref()?;
            Some(stories.tale(&words, cx.rng.random()))
        };
        let mut lines = split_to_fit(&story.or_else(written).unwrap_or_default());
        lines.truncate(Stories::MAX_LINES);
        recite(character, requester, npc, lines, cx);
    }
}

fn recite(
    character: CharacterId,
    requester: Requester,
    npc: &str,
    lines: Vec<String>,
    cx: &mut Context,
) {
    let line =
        |text| Line { channel: Channel::Npc.into(), from: npc.to_owned(), text, ..Line::default() };
    let lines = lines.into_iter().map(line).collect();
    cx.tell(character, Message::Chat(Chat { lines, heard: 0, heard_inbox: 0 }));
    cx.answer(requester, Ok(()));
}

/// With no brackets or bars, a player cannot write a model's own marks for where a turn ends.
fn plain_words(line: &str) -> String {
    let words =
        line.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation() && !"'-".contains(c));
    words.filter(|word| !word.is_empty()).take(MAX_STORY_WORDS).collect::<Vec<_>>().join(" ")
}
