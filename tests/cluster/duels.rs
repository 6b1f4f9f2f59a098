//! A duel, by way of the console. The rules have tests of their own in `game`.

use crate::support::*;

#[test]
fn a_challenge_is_declined_and_then_accepted_and_the_loser_is_none_the_worse() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &[]);
    let [mut alice, mut bob] = ["Alice", "Bob"].map(|name| cluster.player(name));
    assert_eq!(alice.error("duel Carol"), "no other player of that name is within 10 m");
    alice.ok("duel bob");
    let challenge = bob.event("duel");
    assert!(challenge["with"] == "Alice" && challenge["they_asked"] == true, "{challenge}");
    bob.ok("decline");
    bob.ok("duel Alice");
    assert_eq!(alice.ok("duel Bob")["health"], 100);
    let states = [(); 5].map(|()| alice.event("duel")["state"].clone());
    assert_eq!(states, ["asked", "cancelled", "asked", "countdown", "fighting"]);

    alice.ok("attack 1");
    assert_eq!(alice.event("hurt")["by"], "Bob", "he hits back");
    bob.ok("yield");
    assert_eq!(alice.event("duel")["state"], "won");
    until("he is whole", || bob.ok("status")["health"] == 100);
}
