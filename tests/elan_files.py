"""Small ELAN files in the layouts that people use."""

from itertools import count, pairwise

CONSTRAINTS = {
    "same": "Symbolic_Association",
    "parts": "Symbolic_Subdivision",
    "timed": "Time_Subdivision",
}


class Eaf:
    def __init__(self):
        self.slots, self.tiers, self.ids, self.spans = [], [], count(1), {}

    def slot(self, time=None):
        value = "" if time is None else f' TIME_VALUE="{time}"'
        self.slots.append(f'<TIME_SLOT TIME_SLOT_ID="ts{len(self.slots) + 1}"{value}/>')
        return f"ts{len(self.slots)}"

    def top(self, name, values, start=0, speaker=""):
        """Each annotation lasts 900 ms, and one starts every two seconds."""
        times = range(start, start + 2000 * len(values), 2000)
        spans = [(self.slot(time), self.slot(time + 900)) for time in times]
        return self._tier(name, "top", "", speaker, map(self._timed, spans, values))

    def below(self, name, type, parent, values, speaker=""):
        """`values` has a string, or a list of them, for each annotation of the parent tier."""
        rows = []
        for above, own in zip(parent[1], values, strict=True):
            own = [own] if isinstance(own, str) else own
            if type == "timed":
                first, last = self.spans[above]
                slots = [first, *(self.slot() for _ in own[1:]), last]
                rows += map(self._timed, pairwise(slots), own)
                continue
            previous = ""
            for value in own:
                id = f"a{next(self.ids)}"
                rows.append((id, "REF_ANNOTATION", f'ANNOTATION_REF="{above}"{previous}', value))
                previous = f' PREVIOUS_ANNOTATION="{id}"'
        return self._tier(name, type, f' PARENT_REF="{parent[0]}"', speaker, rows)

    def _timed(self, span, value):
        id = f"a{next(self.ids)}"
        self.spans[id] = span
        return (
            id,
            "ALIGNABLE_ANNOTATION",
            'TIME_SLOT_REF1="{}" TIME_SLOT_REF2="{}"'.format(*span),
            value,
        )

    def _tier(self, name, type, parent, speaker, rows):
        rows = list(rows)
        # The order in the file says nothing, so it is reversed.
        body = "".join(
            f'<ANNOTATION><{tag} ANNOTATION_ID="{id}" {links}>'
            f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></{tag}></ANNOTATION>\n"
            for id, tag, links, value in rows[::-1]
        )
        head = f'LINGUISTIC_TYPE_REF="{type}" TIER_ID="{name}" PARTICIPANT="{speaker}"{parent}'
        self.tiers.insert(0, f"<TIER {head}>\n{body}</TIER>\n")
        return name, [row[0] for row in rows]

    def __str__(self):
        types = "".join(
            f'<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="{name}" CONSTRAINTS="{constraint}"/>'
            for name, constraint in CONSTRAINTS.items()
        )
        known = "".join(f'<CONSTRAINT STEREOTYPE="{each}"/>' for each in CONSTRAINTS.values())
        return (
            '<ANNOTATION_DOCUMENT AUTHOR="" DATE="2020-01-01T00:00:00Z" VERSION="3.0"><HEADER/>\n'
            f"<TIME_ORDER>{''.join(self.slots)}</TIME_ORDER>\n{''.join(self.tiers)}"
            f'<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="top"/>{types}{known}</ANNOTATION_DOCUMENT>'
        )
