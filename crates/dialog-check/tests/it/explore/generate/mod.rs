//! Writes small random stories that use every construct.

mod data;

use fastrand::Rng;

const CONFIG: &str =
    "persistent = ['p', 'runs']\n[variables]\nhosted = 1\n[functions]\nlevel = 'number'\nlucky = 'bool'";

/// How many nodes are written only to be included in sentences.
const PARTS: usize = 4;

/// What a story has besides variables, menus and jumps.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extra {
    Nothing,
    /// Lines with includes among their words.
    Sentences,
    /// Lists, records, loops, widgets, computed names and storylets.
    Data,
}

/// A `dialog.toml` and a script. Each story draws on a few of the names, so that its parts meet.
pub(crate) fn story(seed: u64, extra: Extra) -> (String, String) {
    let mut random = Rng::with_seed(seed);
    let mut pick = |all: &[&'static str], most| {
        let count = random.usize(1..=most);
        random.choose_multiple(all.iter().copied(), count)
    };
    let numbers = pick(&["$a", "$b", "$c", "_n", "$runs", "$a"], 3);
    let flags = pick(&["$f", "$g", "_h", "$p"], 2);
    let mut writer = Writer {
        nodes: random.usize(1..=5),
        has_unknowns: random.u8(..4) == 0,
        loops: random.bool(),
        is_sugarcube: seed % 3 == 1,
        extra,
        part: 0,
        node: 0,
        text: String::new(),
        random,
        numbers,
        flags,
    };
    writer.passages();
    let saliency = ["first", "best", "best-least-recent", "random-best-least-recent"][seed as usize % 4];
    (format!("saliency = '{saliency}'\n{CONFIG}"), writer.text)
}

struct Writer {
    random: Rng,
    numbers: Vec<&'static str>,
    flags: Vec<&'static str>,
    has_unknowns: bool,
    loops: bool,
    /// Whether includes share locals and visits.
    is_sugarcube: bool,
    extra: Extra,
    /// The first of the [`PARTS`] that may be included from here.
    part: usize,
    nodes: usize,
    node: usize,
    text: String,
}

impl Writer {
    fn passages(&mut self) {
        self.text += ":: Names\n<<set $a to 0, $b to 0, $c to 0, $runs to 0, $f to false, $g to false, $p to false, $s to \"\">>\n";
        for node in 0..self.nodes {
            self.node = node;
            // A line in each node keeps loops from being silent, which takes the runner a million steps to find.
            self.text +=
                &format!(":: N{node}\nIn {node}.\n<<if false>><<set _n to 0, _h to false>><</if>>\n");
            self.block(0, 0, false);
            for _ in 0..self.random.usize(..3) {
                let link = self.link();
                self.line(0, &link);
                if self.random.u8(..4) == 0 {
                    let set = self.assignment();
                    self.line(0, &format!("<<set {set}>>"));
                }
            }
        }
        match self.extra {
            Extra::Nothing => {}
            Extra::Sentences => self.parts(),
            Extra::Data => self.data_passages(),
        }
        let format = if self.is_sugarcube { "SugarCube" } else { "" };
        self.text += &format!(":: StoryData\n{{\"start\": \"N0\", \"format\": \"{format}\"}}\n");
        self.text += ":: StoryInit\n<<set _n to 0, _h to false>>\n";
        if self.extra == Extra::Data {
            self.text += data::STARTING_VALUES;
        }
        for _ in 0..self.random.usize(..3) {
            let set = self.assignment();
            self.line(0, &format!("<<set {set}>>"));
        }
    }

    fn parts(&mut self) {
        // Their jumps and calls lead onward from the last node, unless the story loops.
        self.node = self.nodes - 1;
        for part in 0..PARTS {
            self.part = part + 1;
            self.text += &format!(":: P{part}\n<<if false>><<set _n to 0, _h to false>><</if>>\n");
            for _ in 0..self.random.usize(..3) {
                self.part_statement();
            }
        }
    }

    fn part_statement(&mut self) {
        let text = match self.random.u8(..14) {
            0..=2 => self.sentence(),
            3 => self.one(&["@ann spoken", "@bo spoken"]).into(),
            4 => format!("<<if {}>>maybe<</if>>", self.condition(1)),
            5 => format!("<<if {}>>\nperhaps\n<</if>>", self.condition(1)),
            6 => "<<if random(0, 1)>>\nby luck\n<</if>>".into(),
            7 => format!("<<set {}>>", self.assignment()),
            8 => self.one(&["<<shake>>", "<<set $p to not $p>>"]).into(),
            9 => return self.menu(0, 1),
            10 | 11 => return self.statement(0, 1, false),
            _ => "words".into(),
        };
        self.line(0, &text);
    }

    /// A line with includes among its words.
    fn sentence(&mut self) -> String {
        let mut sentence = String::from(self.one(&["You see ", "You see ", "@ann I see ", ""]));
        for _ in 0..self.random.usize(1..=2) {
            let node = match self.random.choice(self.node + 1..self.nodes) {
                Some(node) if self.random.u8(..5) == 0 => format!("N{node}"),
                _ if self.part < PARTS => format!("P{}", self.random.usize(self.part..PARTS)),
                _ => return "nothing".into(),
            };
            sentence += &match self.random.u8(..6) {
                0 => format!("<<if {}>><<include \"{node}\">><<else>>none<</if>>", self.condition(1)),
                1 => format!("<<set {}>><<include \"{node}\">>", self.assignment()),
                _ => format!("<<include \"{node}\">>"),
            };
            sentence += self.one(&[" and ", " ", ""]);
        }
        sentence + self.one(&["here.", "here.", "<<print 6 / $a>>.", ""])
    }

    fn line(&mut self, indent: usize, text: &str) {
        self.text += &format!("{}{text}\n", "    ".repeat(indent));
    }

    fn one(&mut self, all: &[&'static str]) -> &'static str {
        all[self.random.usize(..all.len())]
    }

    fn counter(&mut self) -> &'static str {
        self.one(&self.numbers.clone())
    }

    fn target(&mut self) -> Option<String> {
        let first = if self.loops { 0 } else { self.node + 1 };
        self.random.choice(first..self.nodes).map(|node| format!("N{node}"))
    }

    fn block(&mut self, indent: usize, depth: usize, in_option: bool) {
        for _ in 0..self.random.usize(1..=4 - depth) {
            self.statement(indent, depth, in_option);
        }
    }

    fn statement(&mut self, indent: usize, depth: usize, in_option: bool) {
        if self.takes_data(3) {
            return self.data_statement(indent, depth);
        }
        if self.extra == Extra::Sentences && self.random.u8(..4) == 0 {
            let sentence = self.sentence();
            return self.line(indent, &sentence);
        }
        let later = self.random.choice(self.node + 1..self.nodes);
        let text = match self.random.u8(..if depth < 2 { 30 } else { 20 }) {
            0..=5 => format!("<<set {}>>", self.assignment()),
            6 => format!(
                "<<{} {} {}>>",
                self.one(&["give", "give", "take"]),
                self.item(),
                self.one(&["1", "2", "`$a`"])
            ),
            7 => format!("<<if {}>>Sometimes.<</if>>", self.condition(1)),
            8 => format!("Shown <<print {}>>.", self.number(1)),
            9 => format!("Guarded <<if {}>><<print 6 / {}>><</if>>.", self.condition(0), self.number(0)),
            // SugarCube would run what follows a bare `goto`.
            10 if self.is_sugarcube => {
                self.target().map_or("Plain.".into(), |node| format!("<<if true>><<goto \"{node}\">><</if>>"))
            }
            10 => self.target().map_or("Plain.".into(), |node| format!("<<goto \"{node}\">>")),
            11 | 12 => later.map_or("Plain.".into(), |node| format!("<<call \"N{node}\">>")),
            13 | 14 => later.map_or("Plain.".into(), |node| format!("<<include \"N{node}\">>")),
            15 => self.link(),
            16 if depth > 0 => self.one(&["<<end>>", "<<leave>>"]).into(),
            17 if in_option && self.loops => "<<again>>".into(),
            18 if self.has_unknowns => "<<input $s \"Word?\" \"a\">>".into(),
            19 => {
                self.one(&["$s", "<<wait 1>>", "<<unset $a>>", "[plural $a one=\"\" other=\"some\"]"]).into()
            }
            20..=23 => {
                let test = self.condition(2);
                self.line(indent, &format!("<<if {test}>>"));
                self.line(indent, "Then.");
                self.block(indent, depth + 1, in_option);
                if self.random.bool() {
                    self.line(
                        indent,
                        "<<else>>\nElse.".replace('\n', &format!("\n{}", "    ".repeat(indent))).as_str(),
                    );
                    self.block(indent, depth + 1, in_option);
                }
                "<</if>>".into()
            }
            24..=27 => return self.menu(indent, depth),
            28 => {
                self.line(indent, "<<once>>");
                self.block(indent, depth + 1, in_option);
                "<</once>>".into()
            }
            29 => {
                let order = self.one(&["sequence", "cycle", "random"]);
                let set = self.assignment();
                for line in
                    [&format!("<<vary {order}>>"), "First.", &format!("Second.<<set {set}>>"), "Third."]
                {
                    self.line(indent, line);
                }
                "<</vary>>".into()
            }
            _ => "Plain.".into(),
        };
        self.line(indent, &text);
    }

    fn menu(&mut self, indent: usize, depth: usize) {
        for option in 0..self.random.usize(1..=3) {
            let guard = match self.random.u8(..7) {
                0 => format!("<<if {}>>", self.condition(1)),
                1 => format!("<<needs {}>>", self.condition(1)),
                2 => "<<once>>".into(),
                _ => String::new(),
            };
            self.line(indent, &format!("-> Option {option} {guard}"));
            self.block(indent + 1, depth + 1, true);
            if self.random.u8(..4) == 0 && (self.loops || guard == "<<once>>") {
                self.line(indent + 1, "<<again>>");
            }
        }
        self.line(indent, "After.");
    }

    fn link(&mut self) -> String {
        let Some(node) = self.target() else { return "Nowhere.".into() };
        match self.random.u8(..4) {
            0 => format!("[[Go->{node}][{}]]", self.assignment().replace("visited()", "1")),
            1 => format!("<<if {}>>[[{node}]]<</if>>", self.condition(1)),
            _ => format!("[[{node}]]"),
        }
    }

    fn item(&mut self) -> &'static str {
        if self.random.u8(..12) == 0 { "`$s`" } else { self.one(&["key", "a"]) }
    }

    fn assignment(&mut self) -> String {
        if self.takes_data(4) {
            return self.data_assignment();
        }
        let counter = self.counter();
        let flag = self.one(&self.flags.clone());
        match self.random.u8(..14) {
            0..=3 => format!("{counter} += {}", self.one(&["1", "1", "2", "0.5", "random(0, 2)"])),
            4 | 5 => format!("{counter} -= {}", self.one(&["1", "2", "either(1, -1)"])),
            6 | 7 => format!("{counter} to {}", self.number(1)),
            8 => format!("{counter} to min({counter} + 1, 3)"),
            9 | 10 => format!("{flag} to {}", self.one(&["true", "true", "false"])),
            11 | 12 => format!("{flag} to not ({})", self.condition(1)),
            _ => format!("$s to {}", self.one(&["\"a\"", "\"\"", "either(\"a\", \"key\")"])),
        }
    }

    fn number(&mut self, depth: usize) -> String {
        if self.takes_data(5) {
            return self.data_number(depth);
        }
        match self.random.u8(..if depth == 0 { 12 } else { 17 }) {
            0 | 1 => self.random.i32(0..4).to_string(),
            2 if self.is_sugarcube && self.random.bool() => "visited()".into(),
            2 => format!("visited(\"N{}\")", self.random.usize(..self.nodes)),
            3 => format!("count(\"{}\")", self.one(&["key", "a"])),
            4 => self.one(&["random(1, 3)", "random(-2, 6)", "either(0, 2)"]).into(),
            5 | 6 if self.has_unknowns => self.one(&["level()", "$hosted", "random(0, 100000)"]).into(),
            12..=14 => {
                format!("({} {} {})", self.number(0), self.one(&["+", "-", "+", "%", "/"]), self.number(0))
            }
            15 => format!("{}({}, {})", self.one(&["min", "max"]), self.number(0), self.number(0)),
            16 => format!("{}({} / 2)", self.one(&["floor", "round", "-"]), self.number(0)),
            _ => self.counter().into(),
        }
    }

    fn condition(&mut self, depth: usize) -> String {
        if self.takes_data(4) {
            return self.data_condition();
        }
        let operator = self.one(&["gte", "gt", "lt", "lte", "is", "isnot"]);
        let limit = self.one(&["0", "1", "2", "3", "4", "-1", "1.5"]);
        match self.random.u8(..if depth == 0 { 12 } else { 16 }) {
            0..=2 => self.one(&self.flags.clone()).into(),
            3 => format!("has({})", self.one(&["\"key\"", "\"a\"", "\"key\"", "\"a\"", "$s"])),
            4 => format!("$s is \"{}\"", self.one(&["a", "b", ""])),
            5 => format!("{limit} {operator} {}", self.number(1)),
            6 if self.has_unknowns => "lucky()".into(),
            7 => match self.number(0) {
                // The compiler refuses `$a is 1 or 2`.
                literal if literal.parse::<i32>().is_ok() => format!("{literal} + 0"),
                other => other,
            },
            12 | 13 => format!(
                "({}) {} ({})",
                self.condition(depth - 1),
                self.one(&["and", "or"]),
                self.condition(0)
            ),
            14 => format!("not ({})", self.condition(depth - 1)),
            15 => format!("{} {operator} {}", self.number(0), self.number(0)),
            _ => format!("{} {operator} {limit}", self.number(depth.min(1))),
        }
    }
}
