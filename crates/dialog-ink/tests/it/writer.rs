//! Writes random ink stories that use the whole language.
//!
//! Each has the same declarations and functions, and random knots. Only a choice leads backwards, so a story never
//! loops without the player. None rolls dice, since engines differ in those.

use fastrand::Rng;

const OPENING: &str = "
VAR gold = 3
VAR trust = 0
VAR speed = 0.5
VAR is_lit = false
VAR name = \"Ann\"
VAR bag = ()
VAR home = -> knot4
CONST LIMIT = 4
LIST Tools = rope, (lamp), knife, map = 7
LIST Mood = (calm), cross, wild
EXTERNAL twice(n)
-> knot0
";

const FUNCTIONS: &str = "
=== function twice(n) ===
~ return n * 2
=== function sum_to(n) ===
{ n <= 0:
    ~ return 0
- else:
    ~ return n + sum_to(n - 1)
}
=== function alter(ref value, change) ===
~ value = value + change
=== function alter_twice(ref value) ===
~ alter(value, 1)
~ alter(value, 1)
=== function spell(n) ===
{ n % 3:
- 0: none
- 1: one
- else: two
}
{ n > 4:
    <>-ish
}
=== function greet(who) ===
Hello, {who}.
{ is_lit:
    It is bright.
}
=== function noisy(n) ===
(counting {n})
~ return n + 1
";

const KNOTS: usize = 5;
const TUNNELS: usize = 2;
const THREADS: usize = 2;
const WORDS: [&str; 10] =
    ["rain", "the pier", "A gull", "so", "waits,", "no-one", "a cafe", "it's", "far off.", "then"];

/// How freely constructs are put inside each other.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    /// Each construct is used, but only where the compiler of `bladeink` reads it as ink's own does. It misreads
    /// braces in braces, `ref` in a tunnel, a constant in a choice, a fallback with a body, and some precedences.
    Plain,
    Tangled,
}

/// The story of one seed.
pub(crate) fn story(seed: u64, style: Style) -> String {
    let mut writer = Writer {
        style,
        random: Rng::with_seed(seed),
        text: OPENING.into(),
        place: Place::Knot(0),
        labels: Vec::new(),
        made: 0,
        is_past_gather: false,
    };
    for knot in 0..KNOTS {
        writer.knot(knot);
    }
    for tunnel in 0..TUNNELS {
        writer.tunnel(tunnel);
    }
    for thread in 0..THREADS {
        writer.thread(thread);
    }
    writer.text + FUNCTIONS
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Knot(usize),
    Tunnel,
    Thread,
}

struct Writer {
    style: Style,
    random: Rng,
    text: String,
    place: Place,
    /// The whole names of the labels so far.
    labels: Vec<String>,
    /// How many labels and choices have been made, so that each has a name of its own.
    made: usize,
    /// Whether the weave in hand has had a gather.
    is_past_gather: bool,
}

impl Writer {
    fn put(&mut self, line: &str) {
        self.text.push_str(line);
        self.text.push('\n');
    }

    fn one_of(&mut self, options: &[&str]) -> String {
        options[self.random.usize(..options.len())].into()
    }

    fn chance(&mut self, one_in: u32) -> bool {
        self.random.u32(..one_in) == 0
    }

    fn is_tangled(&self) -> bool {
        self.style == Style::Tangled
    }

    fn knot(&mut self, number: usize) {
        self.place = Place::Knot(number);
        self.put(&format!("=== knot{number} ==="));
        if self.chance(2) {
            self.flow(&format!("knot{number}"));
            self.put("-> part");
        }
        self.put("= part");
        self.flow(&format!("knot{number}.part"));
        let way_on = self.way_on();
        self.put(&way_on);
    }

    fn tunnel(&mut self, number: usize) {
        self.place = Place::Tunnel;
        let purse = if self.is_tangled() { "ref purse" } else { "purse" };
        self.put(&format!("=== tunnel{number}(depth, {purse}) ==="));
        self.put("~ purse += depth");
        self.flow(&format!("tunnel{number}"));
        let ending = self.one_of(&["->->", "->->", "{gold > 9: ->-> last}\n->->"]);
        self.put(&ending);
        if number == 0 {
            self.put("=== last ===\nThe last of {knot4}. -> END");
        }
    }

    fn thread(&mut self, number: usize) {
        self.place = Place::Thread;
        self.put(&format!("=== thread{number}(-> back, count) ==="));
        self.put("~ temp own = count + 1");
        if self.chance(2) {
            self.statement(0);
        }
        self.choices(&format!("thread{number}"), 1);
        self.put("- Then {own}.\n-> back");
    }

    /// The lines and weave of a knot, a stitch or a tunnel.
    fn flow(&mut self, name: &str) {
        self.put("~ temp own = gold % 5");
        self.is_past_gather = false;
        for _ in 0..self.random.usize(1..=3) {
            self.statements(0);
            let has_more = self.chance(4);
            if has_more {
                self.offer_more();
            }
            if !self.chance(4) || (has_more && !self.is_tangled()) {
                self.choices(name, 1);
            }
            self.gather(name, 1);
        }
    }

    /// Adds choices to the next menu, from a thread or from a block.
    fn offer_more(&mut self) {
        let Place::Knot(knot) = self.place else { return };
        let number = self.made;
        let line = if self.chance(3) {
            format!("{{ {}:\n* [Aside {number}] -> knot{knot}\n}}", self.condition(1))
        } else {
            format!("<- thread{}(-> knot{knot}, {})", self.random.usize(..THREADS), self.number(1))
        };
        self.put(&line);
    }

    fn gather(&mut self, flow: &str, depth: usize) {
        self.is_past_gather = true;
        let label = self.label(flow, depth);
        let line = self.sentence(1);
        self.put(&format!("{}{label}{line}", "- ".repeat(depth)));
    }

    fn label(&mut self, flow: &str, depth: usize) -> String {
        if !self.chance(3) || (depth > 1 && !self.is_tangled()) {
            return String::new();
        }
        self.made += 1;
        self.labels.push(format!("{flow}.mark{}", self.made));
        format!("(mark{}) ", self.made)
    }

    fn choices(&mut self, flow: &str, depth: usize) {
        for _ in 0..self.random.usize(1..=3) {
            let bullets = self.one_of(&["* ", "* ", "+ "]).repeat(depth);
            let label = if self.is_tangled() || !self.is_past_gather {
                self.label(flow, depth)
            } else {
                String::new()
            };
            let condition =
                if self.chance(3) { format!("{{{}}} ", self.condition(1)) } else { String::new() };
            self.made += 1;
            let number = self.made;
            let start = format!("Pick {number} {}", self.sentence(1));
            let words = match self.random.u32(..4) {
                0 => format!("[{start}]"),
                1 => format!("{start}[.], {}", self.sentence(1)),
                2 => format!("{start} [now] {}", self.sentence(1)),
                _ => start,
            };
            self.put(&format!("{bullets}{label}{condition}{words}"));
            self.choice_body(flow, depth);
        }
        // With it, no menu is ever empty. A thread's would be picked without the player, and may lead back.
        if self.place == Place::Thread && depth == 1 {
            return;
        }
        let bullets = "+ ".repeat(depth);
        if self.is_tangled() {
            self.put(&format!("{bullets}->"));
            self.statement(1);
        } else {
            self.put(&format!("{bullets}-> last"));
        }
    }

    fn choice_body(&mut self, flow: &str, depth: usize) {
        if !self.is_tangled() {
            self.put("Well,");
        }
        self.statements(1);
        if depth < 3 && self.chance(4) {
            self.choices(flow, depth + 1);
            if self.chance(2) {
                self.gather(flow, depth + 1);
            }
        } else if let Place::Knot(knot) = self.place
            && self.chance(4)
        {
            // A label of another flow is left alone, since its temporary variable would not be set.
            let own_labels: Vec<_> = self
                .labels
                .iter()
                .filter(|it| it.rsplit_once('.').unwrap_or_default().0 == flow)
                .cloned()
                .collect();
            let earlier = self.random.choice(own_labels).filter(|_| self.text.contains("- (mark"));
            let gather = earlier.filter(|label| {
                self.text.contains(&format!("- ({})", label.rsplit('.').next().unwrap_or_default()))
            });
            let back = gather.unwrap_or(format!("knot{}", self.random.usize(..=knot)));
            self.put(&format!("-> {back}"));
        }
    }

    /// A divert to a later knot, or to the end.
    fn way_on(&mut self) -> String {
        match self.place {
            Place::Knot(knot) if knot + 1 < KNOTS => {
                let next = self.random.usize(knot + 1..KNOTS.min(knot + 3));
                self.one_of(&[
                    &format!("-> knot{next}"),
                    &format!("-> knot{next}.part"),
                    &format!("So -> knot{next}"),
                    "-> home",
                ])
            }
            Place::Knot(_) | Place::Tunnel | Place::Thread => self.one_of(&["-> END", "-> last"]),
        }
    }

    fn statements(&mut self, depth: usize) {
        for _ in 0..self.random.usize(0..=3 - depth.min(2)) {
            self.statement(depth);
        }
    }

    fn statement(&mut self, depth: usize) {
        match self.random.u32(..14) {
            0..=4 => {
                let before = self.one_of(&["", "", "", "", "<>", "<> "]);
                let after = self.one_of(&["", "", "", "", " <>", "<>", " # wet", " # at {gold} # dry"]);
                let line = self.sentence(depth);
                self.put(&format!("{before}{line}{after}"));
            }
            5..=8 => self.logic(),
            9 if depth < 2 => self.block(depth),
            10 if matches!(self.place, Place::Knot(_)) => {
                let purse = self.one_of(&["gold", "trust", "own"]);
                let line = format!(
                    "-> tunnel{}({}, {purse}) ->",
                    self.random.usize(..TUNNELS),
                    self.random.u32(..3)
                );
                self.put(&line);
            }
            11 => {
                let line = format!("{{{}: {}}}", self.condition(0), self.sentence(1));
                self.put(&line);
            }
            _ => {
                let line = self.one_of(&[
                    "~ greet(name)",
                    "{greet(\"you\")}",
                    "{spell(gold)}",
                    if self.is_tangled() { "Well: {greet(name)} Yes." } else { "Well: {spell(own)}, yes." },
                    "{noisy(trust)} it is",
                    "{TURNS_SINCE(-> knot1)} turns",
                ]);
                self.put(&line);
            }
        }
    }

    fn logic(&mut self) {
        let line = match self.random.u32(..12) {
            0 => format!("~ gold = {} % 12", self.number(0)),
            1 => format!("~ trust += {} % 3", self.number(2)),
            2 => self.one_of(&[
                "~ gold++",
                "~ own = LIMIT",
                "~ own++",
                "~ speed += 0.25",
                "~ speed = gold / 4.0",
            ]),
            3 => format!("~ is_lit = {}", self.condition(1)),
            4 => self.one_of(&[
                "~ name = \"Bo\"",
                "~ name = \"{spell(trust)} {gold}\"",
                "~ name = \"No. \" + trust",
            ]),
            5 => format!("~ bag = {}", self.list(0)),
            6 => self.one_of(&[
                "~ bag += knife",
                "~ bag -= lamp",
                "~ Tools += map",
                "~ Tools = ()",
                "~ Mood++",
                "~ Mood = cross",
            ]),
            7 => format!("~ alter({}, 2)", self.one_of(&["gold", "trust", "own"])),
            8 => format!("~ alter_twice({})", self.one_of(&["trust", "own"])),
            9 => self.one_of(&["~ home = -> last", "~ home = -> last"]),
            _ => format!("~ own = {} % 9", self.number(2)),
        };
        self.put(&line);
    }

    fn block(&mut self, depth: usize) {
        let (opening, branches) = match self.random.u32(..4) {
            0 => (format!("{{ {}:", self.condition(0)), vec![String::new(), "- else:".into()]),
            1 => (
                "{".into(),
                vec![
                    format!("- {}:", self.condition(0)),
                    format!("- {}:", self.condition(0)),
                    "- else:".into(),
                ],
            ),
            2 => (format!("{{ {} % 3:", self.number(2)), vec!["- 0:".into(), "- 1:".into()]),
            _ => (
                format!("{{ {}:", self.one_of(&["stopping", "cycle", "once"])),
                vec!["- First".into(), "- Second".into()],
            ),
        };
        if !self.is_tangled() {
            self.put("Now,");
        }
        self.put(&opening);
        for branch in branches {
            self.put(&branch);
            if self.is_tangled() {
                self.statement(depth + 1);
            } else {
                let line = self.sentence(1);
                self.put(&line);
            }
        }
        self.put("}");
    }

    /// Words, with values, conditions and alternatives among them.
    fn sentence(&mut self, depth: usize) -> String {
        let mut sentence = self.one_of(&WORDS);
        for _ in 0..self.random.usize(0..=3 - depth.min(3)) {
            let part = match self.random.u32(..11) {
                3..=5 if !self.is_tangled() && depth > 0 => self.one_of(&WORDS),
                0 => format!("{{{}}}", self.number(0)),
                1 => format!("{{{}}}", self.list(0)),
                2 => self.one_of(&["{name}", "{speed}", "{is_lit}", "{spell(gold)}", "{spell(own)}."]),
                3 => format!("{{{}: {}}}", self.condition(1), self.sentence(depth + 1)),
                4 => format!(
                    "{{{}:{}|{}}}",
                    self.condition(1),
                    self.sentence(depth + 1),
                    self.sentence(depth + 1)
                ),
                5 => format!(
                    "{{{}{}|{}|then}}",
                    self.one_of(&["", "&", "!"]),
                    self.sentence(depth + 1),
                    self.one_of(&["", "so"])
                ),
                _ => self.one_of(&WORDS),
            };
            sentence = format!("{sentence} {part}");
        }
        sentence
    }

    /// A whole number that is not below 0.
    fn number(&mut self, depth: usize) -> String {
        match self.random.u32(..if depth < 2 { 12 } else { 5 }) {
            0 => self.random.u32(..6).to_string(),
            1 | 2 => self.one_of(&["gold", "trust", "own"]),
            3 => self.counted(),
            4 => self.one_of(&[
                "(TURNS() + 1)",
                "(CHOICE_COUNT() + 1)",
                "LIST_COUNT(bag)",
                "LIST_VALUE(Mood)",
                "INT(speed)",
                "READ_COUNT(home)",
            ]),
            5 => format!("({} + {})", self.number(depth + 1), self.number(depth + 1)),
            6 if !self.is_tangled() => {
                format!("({} * ({} / 2))", self.number(depth + 1), self.number(depth + 1))
            }
            6 => format!("({} * {} / 2)", self.number(depth + 1), self.number(depth + 1)),
            7 => format!(
                "{}({}, {})",
                self.one_of(&["MIN", "MAX"]),
                self.number(depth + 1),
                self.number(depth + 1)
            ),
            8 => format!("twice({})", self.number(depth + 1)),
            9 => format!("sum_to({} % 4)", self.number(2)),
            10 if self.is_tangled() => format!("(TURNS_SINCE(-> {}) + 1)", self.counted()),
            11 if self.is_tangled() => "(TURNS_SINCE(home) + 1)".into(),
            _ => "gold".into(),
        }
    }

    /// A place whose visits can be counted.
    fn counted(&mut self) -> String {
        let knot = self.random.usize(..KNOTS);
        let label = self.random.choice(&self.labels).cloned().unwrap_or("last".into());
        self.one_of(&[&format!("knot{knot}"), &format!("knot{knot}.part"), &label, &label, "thread0"])
    }

    fn list(&mut self, depth: usize) -> String {
        match self.random.u32(..if depth < 2 { 7 } else { 2 }) {
            0 => self.one_of(&["bag", "Tools"]),
            1 if self.is_tangled() && self.chance(4) => "Tools.map".into(),
            1 => self.one_of(&["rope", "map", "Tools(3)", "LIST_ALL(Tools)", "LIST_INVERT(Tools)"]),
            2 | 3 => format!(
                "({} {} {})",
                self.list(depth + 1),
                self.one_of(&["+", "-", "^"]),
                self.list(depth + 1)
            ),
            4 => format!("{}({})", self.one_of(&["LIST_MIN", "LIST_MAX"]), self.list(depth + 1)),
            5 => format!("LIST_RANGE({}, 2, knife)", self.list(depth + 1)),
            _ => format!("((rope, knife) + {})", self.random.u32(..2)),
        }
    }

    fn condition(&mut self, depth: usize) -> String {
        match self.random.u32(..if depth < 2 { 9 } else { 6 }) {
            0 | 1 => format!(
                "{} {} {}",
                self.number(1),
                self.one_of(&["<", ">", "==", "!=", "<=", ">="]),
                self.number(1)
            ),
            2 => self.one_of(&[
                "is_lit",
                "not is_lit",
                "name == \"Ann\"",
                "name ? \"o\"",
                "speed > 1",
                "home == -> last",
            ]),
            3 => self.counted(),
            4 => format!(
                "{} {} {}",
                self.list(1),
                self.one_of(&["?", "!?", "has", "hasnt", "==", "<", ">="]),
                self.list(1)
            ),
            5 => self.one_of(&["bag", "Mood > calm", "gold"]),
            6 => format!("not ({} && true)", self.condition(depth + 1)),
            7 if !self.is_tangled() => format!("{} or is_lit", self.condition(2)),
            _ if !self.is_tangled() => format!("{} && {}", self.condition(2), self.condition(2)),
            _ => format!(
                "{} {} {}",
                self.condition(depth + 1),
                self.one_of(&["&&", "and", "or"]),
                self.condition(depth + 1)
            ),
        }
    }
}
