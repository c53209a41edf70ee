//! The lists, records, loops, widgets, computed names and storylets of a random story.

use super::{Extra, Writer};

pub(super) const STARTING_VALUES: &str =
    "<<set $l to [1, 2], $m to [0], $r to {x: 0, on: false}, $next to \"Last\", $tale to \"S0\">>\n";

const WIDGETS: &str = r#":: Widgets [widget]
<<widget "twice" _x>><<leave _x * 2>><</widget>>
<<widget "holds" _x>><<leave $l.includes(_x)>><</widget>>
<<widget "sum" _x>><<leave _x lte 0 or _x gt 3 ? 0 : _x + sum(_x - 1)>><</widget>>
<<widget "ask" _x>>
<<if _x gt 1>>
Much.
<</if>>
-> Keep it
    <<set $r.x to min(_x, 2)>>
-> Drop it <<if $l.length gt 0>>
    <<run $l.pop()>>
<</widget>>
"#;

const STORYLETS: usize = 3;

impl Writer {
    /// Whether the next piece is one of this file's, as one in `odds` is.
    pub(super) fn takes_data(&mut self, odds: u8) -> bool {
        self.extra == Extra::Data && self.random.u8(..odds) == 0
    }

    pub(super) fn data_passages(&mut self) {
        self.text += WIDGETS;
        self.text += ":: Last\nThe last.\n";
        let locals = "<<if false>><<set _n to 0, _h to false>><</if>>";
        for storylet in 0..STORYLETS {
            let when = self.one(&[
                "true",
                "$f",
                "not $f and $a lt 2",
                "$l.length gt 1",
                "$a gte 1",
                "not visited(\"S0\")",
            ]);
            let set = self.assignment();
            self.text += &format!(":: S{storylet} [tale]\n<<when {when}>>\n{locals}\nTale.\n<<set {set}>>\n");
        }
        if self.random.u8(..6) == 0 {
            let (name, test) = (self.one(&["PassageHeader", "PassageFooter"]), self.condition(0));
            self.text += &format!(":: {name}\n{locals}\n<<if {test}>>Around.<</if>>\n");
        }
    }

    pub(super) fn data_statement(&mut self, indent: usize, depth: usize) {
        let small = self.one(&["0", "1", "2", "$r.x"]);
        let text = match self.random.u8(..if depth < 2 { 21 } else { 14 }) {
            0 | 1 => format!("<<if $l.length lt 3>><<run $l.push({small})>><</if>>"),
            2 => format!("<<run $l.delete({small})>>"),
            3 => self
                .one(&[
                    "<<run $l.pop()>>",
                    "<<run $l.push(1)>>",
                    "<<run $l.reverse()>>",
                    "<<run $l.splice(1, 1)>>",
                ])
                .into(),
            4 => format!("<<ask {small}>>"),
            5 => "<<if pick(\"tale\") isnot \"\">><<call `pick(\"tale\")`>><</if>>".into(),
            6 => "<<set $tale to pick(\"tale\")>><<call $tale>>".into(),
            7 if self.loops => "<<if true>><<goto $next>><</if>>".into(),
            8 if self.loops => "[[Onward|$next]]".into(),
            9 if self.loops => self.one(&["<<return>>", "<<return>>", "<<back>>"]).into(),
            10 => "You have <<for _x range $l>>_x, <</for>>and $r.x.".into(),
            11 => "<<linkreplace \"Look\">>Seen.<<set $r.on to true>><</linkreplace>>".into(),
            12 => "[select $r.on true=\"On\" other=\"Off\"], [ordinal $l.length one=\"%st\" other=\"%th\"]."
                .into(),
            13 => {
                let (test, set) = (self.condition(0), self.assignment());
                format!("<<linkreplace \"Try\">><<set {set}>><<if {test}>>It gives.<</if>><</linkreplace>>")
                    .replace("visited()", "1")
            }
            14..=16 => return self.rounds(indent, depth),
            17..=19 => return self.options_by_loop(indent),
            20 => "<<for _x range $l>>\n<<link \"Set _x\" \"Last\">><<set $r.x to _x>><</link>>\n<</for>>"
                .into(),
            _ => format!("<<set {}>>", self.data_assignment()),
        };
        for line in text.lines() {
            self.line(indent, line);
        }
    }

    fn rounds(&mut self, indent: usize, depth: usize) {
        let name = format!("_i{depth}");
        let head = match self.random.u8(..3) {
            0 => format!("{name} to 0; {name} lt 2; {name}++"),
            _ => format!("{name} range $l"),
        };
        self.line(indent, &format!("<<for {head}>>"));
        let exit = self.one(&["<<break>>", "<<continue>>", "The first."]);
        self.line(indent, &format!("<<if {name} is 1>>{exit}<</if>>"));
        self.block(indent, depth + 1, false);
        self.line(indent, "A round.");
        self.line(indent, "<</for>>");
    }

    fn options_by_loop(&mut self, indent: usize) {
        let guard = self.one(&["", "<<if _x gt 0>>", "<<once>>", "<<needs _x isnot $r.x>>"]);
        let effect = self.one(&["<<set $r.x to _x>>", "<<run $l.delete(_x)>>", "<<if _x is 2>>Two.<</if>>"]);
        self.line(indent, "<<for _x range $l>>");
        self.line(indent, &format!("-> Take _x {guard}"));
        self.line(indent + 1, effect);
        self.line(indent, "<</for>>");
        self.line(indent, "Taken.");
    }

    pub(super) fn data_assignment(&mut self) -> String {
        match self.random.u8(..8) {
            0 => format!("$l to {}", self.one(&["[]", "[2]", "[0, 1]", "clone($m)", "$l.slice(1)"])),
            1 => format!("$m to {}", self.one(&["clone($l)", "[$r.x]"])),
            2 => format!("$l[0] to {}", self.one(&["0", "2", "random(0, 1)"])),
            3 => "$r.x to min($r.x + 1, 3)".into(),
            4 => "$r.on to not $r.on".into(),
            5 => "$r to {x: 1, on: $f}".into(),
            _ => {
                let node = self.target().unwrap_or("Last".into());
                let name = match self.random.u8(..4) {
                    0 => format!("either(\"{node}\", \"Last\")"),
                    1 => "\"N\" + min($l.length, 1)".into(),
                    _ => format!("\"{node}\""),
                };
                format!("$next to {name}")
            }
        }
    }

    pub(super) fn data_number(&mut self, depth: usize) -> String {
        match self.random.u8(..if depth == 0 { 7 } else { 10 }) {
            7 => format!("({} ? 1 : {})", self.condition(0), self.number(0)),
            8 => format!("twice({})", self.number(0)),
            9 => format!("sum({})", self.number(0)),
            _ => self
                .one(&["$l.length", "$l.length", "$r.x", "$r.x", "$l[0]", "$l.indexOf(2)", "$l.random()"])
                .into(),
        }
    }

    pub(super) fn data_condition(&mut self) -> String {
        self.one(&[
            "$l.includes(2)",
            "$m.includes(1)",
            "holds(0)",
            "$r.on",
            "$next is \"Last\"",
            "previous() is \"N0\"",
            "items().includes(\"key\")",
        ])
        .into()
    }
}
