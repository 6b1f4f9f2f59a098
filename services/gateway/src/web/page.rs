//! The front page. It is whole without a script, and the bundle's loader gives it its behaviour.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use waystone_proto::v1::{ListWorldsResponse, Registration, Standing, WorldSummary};

use super::{
    Bundle,
    overview::{Details, Overview},
};

pub(super) const STYLE: &str = include_str!("page.css");
const SCENE: &str = include_str!("scene.svg");
const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E\
    %3Cpath d='M4 15 5 4l3-3 3 3 1 11z' fill='%23555068'/%3E%3Cpath d='m8 5 2 3-2 3-2-3z' fill='%2368f0cc'/%3E%3C/svg%3E";
const LEADERS: usize = 10;

pub(super) fn render(Overview { lobby, details }: &Overview, bundle: Option<&Bundle>) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover";
                meta name="color-scheme" content="dark";
                title { "Waystone" }
                link rel="icon" href=(ICON);
                style { (PreEscaped(STYLE)) }
            }
            body data-assets=[bundle.map(Bundle::names)] {
                div #front {
                    header {
                        (PreEscaped(SCENE))
                        h1 { "Waystone" }
                        p { "An online role-playing game" }
                    }
                    main {
                        section.panel.door {
                            @if bundle.is_some() { (form(lobby)) } @else { (how_to_get_the_game()) }
                        }
                        div.worlds {
                            @for (summary, details) in lobby.worlds.iter().zip(details) {
                                (world(summary, details))
                            }
                            @if lobby.worlds.is_empty() {
                                section.panel { h2 { "Worlds" } p.faded { "No world is up just now. Try again soon." } }
                            }
                        }
                    }
                }
                @if let Some(bundle) = bundle {
                    script type="module" { (PreEscaped(&bundle.loader)) }
                }
            }
        }
    }
}

fn form(lobby: &ListWorldsResponse) -> Markup {
    let is_closed = lobby.registration() == Registration::Closed;
    html! {
        h2 { "Play" }
        @if !lobby.maintenance.is_empty() { p #maintenance.notice { (lobby.maintenance) } }
        form #login method="post" {
            div.row {
                label for="name" { "Name" }
                input #name name="name" autocomplete="username" autocapitalize="words" spellcheck="false" required autofocus;
            }
            div.row {
                label for="password" { "Password" }
                input #password name="password" type="password" autocomplete="current-password" required;
            }
            div.row hidden[lobby.worlds.len() < 2] {
                label for="world" { "World" }
                select #world name="world" {
                    @for world in &lobby.worlds { option value=(world.name) { (world.name) } }
                }
            }
            @if lobby.registration() == Registration::Invite {
                div.row {
                    label for="invitation" { "Invitation code, to register" }
                    input #invitation name="invitation" autocomplete="off" spellcheck="false";
                }
            }
            div.buttons {
                button #log-in type="submit" name="way" value="log-in" { "Log in" }
                button #register type="submit" name="way" value="register" disabled[is_closed] { "Register" }
            }
            @if is_closed { p.faded { "Registration is closed." } }
            p #message role="alert" {}
        }
        div #loading {
            progress #progress max="1" value="0" aria-label="Loading the game" {}
            span #status role="status" {}
        }
        noscript { p.notice { "The game needs JavaScript. Allow it for this page, and reload." } }
    }
}

fn how_to_get_the_game() -> Markup {
    html! {
        h2 { "Get the game" }
        p { "This server does not have the browser client, so you need Waystone on your computer." }
        ol {
            li { "Get Waystone's archive or its source from your host. With the source and Rust, "
                 code { "cargo install --path cli" } " installs it." }
            li { "Ask your host for this server's address, and run " code { "waystone play --gateway ADDRESS" } "." }
        }
        p.faded {
            "If you are the host: run " code { "client/web/build" } ", and start the server with "
            code { "--web target/web" } ". Friends can then play on this page."
        }
    }
}

fn world(summary: &WorldSummary, Details { online, rankings }: &Details) -> Markup {
    let others = (summary.players as usize).saturating_sub(online.len());
    html! {
        section.panel {
            h2 { (summary.name) " " span.count { (summary.players) " online" } }
            h3 { "Who is online" }
            @if online.is_empty() && others == 0 {
                p.faded { "Nobody yet." }
            } @else {
                ul.online {
                    @for (name, land) in online { li { bdi { (name) } " " span.faded { (land) } } }
                    @if others > 0 { li.faded { "and " (others) " more" } }
                }
            }
            h3 { "Rankings" }
            @if let Some(rankings) = rankings {
                div.rankings {
                    (leaders("Experience", &rankings.by_level, |standing| standing.experience))
                    (leaders("Bosses slain", &rankings.by_bosses, |standing| standing.bosses))
                }
            } @else {
                p.faded { "They cannot be read just now." }
            }
        }
    }
}

fn leaders(title: &str, standings: &[Standing], score: fn(&Standing) -> u64) -> Markup {
    html! {
        table {
            caption { (title) }
            @for (place, standing) in (1..).zip(standings.iter().take(LEADERS)) {
                tr {
                    td.faded { (place) }
                    th scope="row" { bdi { (standing.name) } " " bdi.guild { (standing.guild) } }
                    td { (score(standing)) }
                }
            }
            @if standings.is_empty() { tr { td.faded.empty { "Nobody yet." } } }
        }
    }
}

#[cfg(test)]
mod tests {
    use waystone_proto::v1::Rankings;

    use super::*;

    #[test]
    fn names_stay_text() {
        let evil = || "\"><script>alert(1)</script>".to_owned();
        let standing = Standing { name: evil(), guild: evil(), ..Standing::default() };
        let rankings = Rankings { by_level: vec![standing.clone()], by_bosses: vec![standing] };
        let mut overview = Overview::default();
        overview.lobby.worlds.push(WorldSummary { name: evil(), players: 1 });
        overview.lobby.maintenance = evil();
        overview.details.push(Details { online: vec![(evil(), evil())], rankings: Some(rankings) });
        let page = render(&overview, None).into_string() + &form(&overview.lobby).into_string();
        assert!(!page.contains("<script"));
        assert_eq!(page.matches("&quot;&gt;&lt;script&gt;").count(), 10);
    }

    #[test]
    fn the_form_follows_who_may_register() {
        let shown = |mode: Registration| {
            let lobby = ListWorldsResponse { registration: mode.into(), ..Default::default() };
            let form = form(&lobby).into_string();
            (form.contains(r#"id="invitation""#), form.contains("disabled"))
        };
        assert_eq!(shown(Registration::Open), (false, false));
        assert_eq!(shown(Registration::Invite), (true, false));
        assert_eq!(shown(Registration::Closed), (false, true));
    }
}
