"""Lowers each event to the function that raises it: `before` listeners, its body, then `after`."""

from cardwright.compiler.lowering.expressions import value
from cardwright.compiler.lowering.statements import Body, raiser_name
from cardwright.compiler.lowering.writer import Output
from cardwright.language.model import Event


class EventLowering:
    def __init__(self, output: Output, event: Event) -> None:
        self.output, self.plan, self.event = output, output.plan, event
        self.number = self.plan.events[event]
        self.out = output.function(raiser_name(self.plan, event), *event.payload, "site", "depth")
        self.words = [self.out.words_of(variable)[0] for variable in event.payload]

    def write(self) -> None:
        out, event = self.out, self.event
        self.write_logger()
        out.line("outer: Serial = begin(site, depth)", "depth += 1")
        self.log(cancelled=False)
        if hook := self.plan.used_hook((event, True)):
            with out.block(f"if first_in_hook[{hook}]"):
                self.tell("before", hook)
                out.line(*(f"{it} = frame_value[frame + {n}]" for n, it in enumerate(self.words)))
                out.line("close_frame(frame)")
                with out.block("if frame_cancelled[frame]"):
                    self.cancel()
        if event is self.plan.catalogue.turn_event:
            out.line(f"begin_turn({self.words[0]})")
        if event.name == "Acted":
            actor, source, target, ability = self.words
            out.line(f"PERFORM[{ability}]({actor}, {source}, {target}, depth)")
        Body(out, self.conclude, self.cancel).block(event.body)
        self.conclude()

    def write_logger(self) -> None:
        payload = self.event.payload
        out = self.output.function(f"log_{self.number}", *payload, "cause", "site", "cancelled")
        out.lines.insert(0, "@cold")
        words = [out.words_of(variable)[0] for variable in payload]
        out.line(f"log_head({self.number}, cause, site, cancelled, {words[0]})")
        for variable, word in zip(payload, words, strict=True):
            out.line(f"log_{'entity' if variable.type.is_reference else 'number'}({word})")

    def log(self, cancelled: bool) -> None:
        with self.out.block("if Run.logging"):
            self.out.line(f"log_{self.number}({', '.join(self.words)}, outer, site, {cancelled})")

    def tell(self, phase: str, hook: int) -> None:
        out = self.out
        out.line(f"frame: int = open_frame({self.number})")
        out.line(*(f"frame_value[frame + {n}] = {it}" for n, it in enumerate(self.words)))
        out.line(f"tell_{phase}({hook}, frame, {self.plan.orders.get(self.event, 0)}, depth)")

    def cancel(self) -> None:
        self.log(cancelled=True)
        self.out.line("Game.cause = outer", "return 0")

    def conclude(self) -> None:
        # The second entry has the values as they turned out, and replaces the first.
        has_body = self.event.body or self.event.name == "Acted"
        if has_body or (self.event, True) in self.plan.hooks:
            self.log(cancelled=False)
        if hook := self.plan.used_hook((self.event, False)):
            with self.out.block(f"if first_in_hook[{hook}]"):
                self.tell("after", hook)
        self.out.line("Game.cause = outer", "return 1")


def write_order_keys(output: Output) -> list[str]:
    names = ["nothing_for"]
    for event in output.plan.orders:
        assert event.order
        listener, key = event.order
        out = output.function(f"order_{len(names)}", listener)
        out.line(f"return {value(out, key)}")
        names.append(out.name)
    return names
