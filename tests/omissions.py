"""Takes one thing from a card, so that a test can check that some play then fails."""

from dataclasses import dataclass, field

from cardwright.compiler.lowering.moments import part_table
from cardwright.language.model import Part


@dataclass
class Without:
    """A workshop whose machines lack one rule, keyword or number of one card."""

    real: object
    tables: dict
    card: object
    missing: object
    spare_machines: list = field(default_factory=list)

    def __getattr__(self, name):
        return getattr(self.real, name)

    def new_machine(self):
        machine, compiler = self.real.new_machine(), self.real.compiler
        names, plan, missing = compiler.unit.names, compiler.plan, self.missing
        row = names["FIRST_KIND"] + plan.kinds[self.card] * names["KIND_ROW"]
        if isinstance(missing, Part):
            member = machine.words[self.tables["rule_runner"].address + plan.rules[missing]]
            machine.namespace[part_table(plan, missing.moment)][member] = lambda *_: 0
        elif missing in plan.rules:
            machine.words[self.tables["rule_zones"].address + plan.rules[missing]] = 0
        elif missing in plan.live_stats:
            machine.words[names["live_stats"].address + row + plan.live_stats[missing]] = 0
        else:
            word, bit = divmod(missing.index, 32)
            for column in ("tags", "marks"):
                address = names[column].address + row + word
                machine.words[address] ^= 1 << bit if bit < 31 else -(2**31)
        return machine
