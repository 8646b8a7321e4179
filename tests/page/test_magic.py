"""A game of Magic between two browsers, played only by pressing what the page shows."""

import re

from playwright.sync_api import expect

# With no shuffling, each draws from the top of their list.
GREEN = "2 Forest\n1 Llanowar Elves\n1 Stampeding Rhino\n2 Giant Growth\n54 Forest"
BLUE = "1 Island\n1 Counterspell\n58 Island"


class Player:
    def __init__(self, visitor):
        self.visitor, self.page, self.at = visitor, visitor.page, -1

    def asked(self, question):
        self.visitor.rest(self.at)
        expect(self.page.locator(".bar")).to_contain_text(question)
        self.at = self.visitor.at
        return self

    def press(self, *names, within=".board"):
        for name in names:
            cards = self.page.locator(f'{within} :is(.ready, .target)[aria-label^="{name}"]')
            self.visitor.press(cards.first)

    def push(self, name):
        self.visitor.push(name)

    def passes(self):
        self.asked("You have priority").push("Pass")


def test_a_counterspell_and_ordered_blockers_decide_a_game(servers, visit):
    server = servers("magic")
    settings = {"first": "0", "mulligan": "paris", "shuffling": "off", "starting_life": 4}
    server.host().ask("tune", set=settings)
    listing, host = server.table(["here", "invite"], [GREEN, BLUE], sandbox=True, seed=1)
    green, blue = Player(visit(server)), Player(visit(server))
    green.visitor.host(f"game={listing['table']['game']}")
    blue.page.goto(listing["seats"][1]["link"])
    blue.page.get_by_label("Your name").fill("Grace")
    blue.push("Take your seat")
    green.asked("Keep this hand?").push("keep")
    blue.asked("Keep this hand?").push("keep")

    green.asked("You have priority")
    host.sit(listing["seats"][0]["token"])
    for seat, cards in enumerate([["Forest"] * 3 + ["CrawWurm"], ["Island"] * 2]):
        for card in cards:
            host.change("spawn", card=card, owner=host.view["players"][seat], pile="Battlefield")
    for card in ("CoralMerfolk", "WindDrake", "AirElemental"):
        host.change("spawn", card=card, owner=host.view["players"][1], pile="Battlefield")
    green.at = host.at - 1
    green.asked("You have priority").press("Forest", within=".hands")
    green.passes()

    blue_side = blue.page.locator(".middle")
    green.asked("Which creatures attack?").press("Craw Wurm", within=".tray")
    green.push("Attack")
    green.passes()
    for blocker in ("Coral Merfolk", "Wind Drake", "Air Elemental"):
        blue.asked("Which creatures block?").press(blocker, "Craw Wurm")
    green.asked("In which order").press("Air Elemental")
    green.asked("In which order").press("Wind Drake")
    expect(blue.visitor.card("Coral Merfolk")).to_have_accessible_name(re.compile("Blocker 3"))

    # Giant Growth would let the Wurm kill the third blocker too.
    green.asked("You have priority").press("Giant Growth", within=".hands")
    green.asked("Which target?").press("Craw Wurm")
    blue.asked("You have priority")
    expect(blue.visitor.card("Giant Growth")).to_have_accessible_name(re.compile("At Craw Wurm"))
    blue.press("Counterspell", within=".hands")
    blue.asked("Which target?").press("Giant Growth")
    green.passes()
    green.passes()
    expect(green.page.locator(".journal")).to_contain_text("Giant Growth is countered")

    # Six damage is lethal to the first two in the order, and none is left for the Merfolk.
    green.asked("You have priority")
    expect(blue_side.locator('[aria-label^="Coral Merfolk"]')).to_be_visible()
    expect(blue_side.get_by_role("button", name=re.compile("^(Air|Wind|Craw)"))).to_have_count(0)

    # The Merfolk that was ordered last goes on to win.
    at = green.visitor.at - 1
    while green.visitor.rest(at, or_waiting=True) != "over":
        mover = green if green.visitor.state == "deciding" else blue
        mover.visitor.rest(at)
        at = mover.visitor.at
        if mover.visitor.button("No attack").is_visible():
            mover.press("Coral Merfolk", within=".tray")
            mover.push("Attack")
        else:
            mover.push("Pass")
    expect(blue.page.locator(".result h2")).to_have_text("Victory")
    expect(green.page.locator(".result h2")).to_have_text("Defeat")
