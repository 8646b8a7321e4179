"""What an observation must hold, worked out from the public view and log alone."""

from cardwright import Ref

HALF = 2**15


def expected_features(encoding, view, log):
    """Every feature outside the decision that is not 0, by name."""
    return Reference(encoding, view, log).features


class Reference:
    def __init__(self, encoding, view, log):
        self.encoding, self.view, self.words = encoding, view, encoding.vocabulary
        self.manifest = view.rules._manifest
        self.names = set(encoding.features)
        self.features, self.occupants = {}, {}
        seats = [(view.seat + later) % encoding.players for later in range(encoding.players)]
        owners = {
            f"other{later}" if later else "me": view.players[it] for later, it in enumerate(seats)
        }
        self.place({"game": view.game, **owners})
        self.slots = {
            it.handle: self.words["slot"].index(name) for name, it in self.occupants.items() if it
        }
        for name, value in (("active", view.active), ("decision.seat", view.player)):
            self.put(name, -1 if value is None else seats.index(value))
        for name in ("seat", "turn", "over"):
            self.put(name, getattr(view, name))
        for name, seat in zip(owners, seats, strict=True):
            self.put(f"{name}.has won", seat in view.winners)
        for name, entity in self.occupants.items():
            self.describe(name, entity)
        self.recall(log)

    def put(self, name, value):
        assert name in self.names, name
        if value:
            self.features[name] = max(-HALF, min(HALF - 1, int(value)))

    def card(self, thing):
        """Two archetypes may share a title, and the view tells only that."""
        if thing is None:
            return 0
        titles = [card.title for card in self.manifest.cards]
        return 1 if thing.name is None else 2 + titles.index(thing.name)

    def place(self, owners):
        self.occupants.update(owners)
        self.containers = {}
        for owner, entity in owners.items():
            for pile, cards in entity.piles.items():
                if f"{owner}.{pile}.size" in self.names:
                    self.put(f"{owner}.{pile}.size", len(cards))
                    self.fill(f"{owner}.{pile}", cards)
        inside = {
            card.handle
            for it in self.view.entities.values()
            for pile in it.piles.values()
            for card in pile
            if card
        }
        seated = {it.handle for it in owners.values()}
        self.loose = [it for it in self.view.entities.values() if it.handle not in inside]
        strays = [(it, None, "") for it in self.loose if it.handle not in seated]
        for entity in self.view.entities.values():
            if entity.handle not in seated:
                strays += (
                    (it, entity, pile) for pile, cards in entity.piles.items() for it in cards
                )
        self.fill("strays", [it[0] for it in strays])
        self.containers = {f"strays[{n}]": it[1:] for n, it in enumerate(strays)}

    def fill(self, pile, cards):
        for position, card in enumerate(cards):
            if f"{pile}[{position}]" in self.names:
                self.occupants[f"{pile}[{position}]"] = card

    def holder(self, entity):
        if entity.seat is not None:
            return self.view.players[entity.seat]
        for other in self.view.entities.values():
            if any(it is entity for pile in other.piles.values() for it in pile):
                return self.holder(other)
        return entity

    def describe(self, slot, entity):
        self.put(slot, self.card(entity or Ref(None)))
        if slot in self.containers:
            container, pile = self.containers[slot]
            self.put(f"{slot}.lies in", container and self.slots.get(container.handle))
            self.put(f"{slot}.in pile", self.words["pile"].index(pile))
        if entity is None or f"{slot}.held by" not in self.names:
            return
        self.put(f"{slot}.held by", self.slots.get(self.holder(entity).handle, -1))
        for tag in entity.tags:
            self.put(f"{slot}.{tag}", 1)
        for field, value in entity.fields.items():
            if isinstance(value, int):
                self.put(f"{slot}.{field}", value)
            else:
                self.refer(f"{slot}.{field}", value)
        for number, effect in enumerate(entity.effects):
            if f"{slot}.effects[{number}]" in self.names:
                self.put(f"{slot}.effects[{number}]", self.words["effect"].index(effect))

    def refer(self, name, reference):
        self.put(name, self.card(reference))
        self.put(f"{name}.slot", reference and self.slots.get(reference.handle))

    def recall(self, log):
        declared = {it.name: it.values[2:] for it in self.manifest.events}
        words = {it.name: it.word for it in self.manifest.abilities}
        actions = [it for it in log if it.name == "Acted"]
        others = [it for it in log if it.name not in ("Acted", "Triggered", "Resolved")]
        for block, events in (("actions", actions), ("events", others)):
            for back, event in enumerate(events[::-1][: self.encoding.history]):
                row, values = f"{block}[{back}]", declared[event.name]
                cards = [event[name] for name, sort in values if sort in ("entity", "kind")]
                numbers = [
                    event[it[0]] for sort in ("number", "truth") for it in values if it[1] == sort
                ]
                if block == "actions":
                    self.put(f"{row}.verb", self.words["verb"].index(words[event["ability"]]))
                else:
                    self.put(f"{row}.event", self.words["event"].index(event.name))
                self.refer(f"{row}.subject", event.subject)
                self.refer(f"{row}.source", event.source)
                self.refer(f"{row}.target", cards[0] if cards else None)
                self.put(f"{row}.amount", numbers[0] if numbers else 0)
                self.put(f"{row}.cancelled", event.cancelled)
