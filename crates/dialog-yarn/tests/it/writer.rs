//! Writes random scripts. Each ends, since a node leads only to later ones, or back a limited number of times.

use std::fmt::Write;

use fastrand::Rng;

const NODES: usize = 5;
const WORDS: [&str; 8] = ["rain", "the pier", "Ann's oar", "10 < 20", "a\\#b", "\\{x\\}", "a/b", "雨"];

/// Which of the language's features a script may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Version {
    /// Those that the peer has.
    Two,
    Three,
}

pub(crate) fn story(seed: u64, version: Version) -> String {
    let mut writer = Writer { random: Rng::with_seed(seed), version, node: 0, lines: 0, out: String::new() };
    writer.out +=
        "title: Start\n---\n<<declare $a = 1>>\n<<declare $b = 2.5 as number>>\n<<declare $rounds = 0>>\n";
    writer.out += "<<declare $s = \"x\">>\n<<declare $p = true>>\n<<declare $q = false>>\n";
    if version == Version::Three {
        writer.out += "<<declare $smart = $a > 1 xor $p>>\n";
    }
    writer.out += "<<jump N0>>\n===\n";
    for node in 0..NODES {
        writer.node = node;
        let is_group = version == Version::Three && writer.random.bool();
        for _ in 0..if is_group { 3 } else { 1 } {
            writer.whole_node(is_group);
        }
    }
    writer.out
}

struct Writer {
    random: Rng,
    version: Version,
    node: usize,
    /// How many lines have been written. Each has its number, so that no two are alike.
    lines: usize,
    out: String,
}

impl Writer {
    fn one_of<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options[self.random.usize(..options.len())]
    }

    fn row(&mut self, depth: usize, text: &str) {
        writeln!(self.out, "{}{text}", "    ".repeat(depth)).unwrap();
    }

    fn whole_node(&mut self, is_in_group: bool) {
        self.row(0, &format!("title: N{}", self.node));
        if is_in_group {
            let when =
                [String::from("always"), "once".into(), self.test(1), format!("once if {}", self.test(0))];
            let when = &when[self.random.usize(..when.len())];
            self.row(0, &format!("when: {when}"));
        }
        self.row(0, "---\n// Edits go here.");
        self.block(0, 6);
        if self.node + 1 < NODES {
            self.row(0, &format!("<<jump N{}>>", self.node + 1));
        } else {
            self.row(0, "<<set $rounds += 1>>\n<<if $rounds < 3>>\n<<jump N0>>\n<<endif>>");
        }
        self.row(0, "===");
    }

    fn block(&mut self, depth: usize, most: usize) {
        for _ in 0..self.random.usize(1..=most) {
            self.statement(depth);
        }
    }

    fn statement(&mut self, depth: usize) {
        let kinds = if self.version == Version::Two { 10 } else { 15 };
        let can_nest = depth < 3;
        let later = self.random.usize(self.node + 1..=NODES);
        let text = match self.random.usize(..kinds) {
            0 => format!("<<set $a {} {}>>", self.one_of(&["=", "to", "+=", "-="]), self.number(1)),
            1 => format!("<<set {} = {}>>", self.one_of(&["$p", "$q"]), self.test(1)),
            2 => format!("<<set $s to \"{}\" + string($a)>>", self.one_of(&["x", "y z"])),
            3 => format!("<<wave {{{}}} \"to you\" {{$s}}>>", self.number(1)),
            4 if can_nest => return self.branches(depth),
            5 | 6 if can_nest => return self.entries("->", depth),
            7 if depth > 0 && later < NODES => format!("<<jump {}>>", self.target(later)),
            10 if can_nest => return self.entries("=>", depth),
            11 if can_nest => return self.once(depth),
            12 if later < NODES => format!("<<detour {}>>", self.target(later)),
            13 if depth > 0 && self.node > 0 => "<<return>>".into(),
            14 => self.line() + &self.condition(),
            _ => self.line() + self.one_of(&["", " #tag", " // A comment.", " #a:b #c"]),
        };
        self.row(depth, &text);
    }

    fn target(&mut self, node: usize) -> String {
        if self.random.bool() { format!("N{node}") } else { format!("{{\"N\" + \"{node}\"}}") }
    }

    fn branches(&mut self, depth: usize) {
        for opening in ["if", "elseif"].into_iter().take(self.random.usize(1..=2)) {
            let test = self.test(2);
            self.row(depth, &format!("<<{opening} {test}>>"));
            self.block(depth + 1, 2);
        }
        self.otherwise(depth);
        self.row(depth, "<<endif>>");
    }

    fn once(&mut self, depth: usize) {
        let opening =
            if self.random.bool() { "<<once>>".into() } else { format!("<<once if {}>>", self.test(1)) };
        self.row(depth, &opening);
        self.block(depth + 1, 2);
        self.otherwise(depth);
        self.row(depth, "<<endonce>>");
    }

    fn otherwise(&mut self, depth: usize) {
        if self.random.bool() {
            self.row(depth, "<<else>>");
            self.block(depth + 1, 2);
        }
    }

    /// The first entry has no condition, so that a menu always has something to pick.
    fn entries(&mut self, arrow: &str, depth: usize) {
        for position in 0..self.random.usize(1..=3) {
            let condition = if position > 0 && self.random.bool() { self.condition() } else { String::new() };
            let line = self.line();
            self.row(depth, &format!("{arrow} {line}{condition}"));
            if self.random.bool() {
                self.block(depth + 1, 2);
            }
        }
        // Whether a blank line ends a menu depends on how deep it is, and on what stands above it.
        if depth == 0 && self.random.bool() {
            let blank = self.one_of(&["", "// A comment."]);
            self.row(0, blank);
        }
    }

    fn condition(&mut self) -> String {
        match self.random.usize(..if self.version == Version::Two { 1 } else { 3 }) {
            0 => format!(" <<if {}>>", self.test(1)),
            1 => " <<once>>".into(),
            _ => format!(" <<once if {}>>", self.test(1)),
        }
    }

    fn line(&mut self) -> String {
        self.lines += 1;
        let words = self.one_of(&WORDS);
        let piece = match self.random.usize(..8) {
            0 => format!("{{{}}}", self.number(2)),
            1 => "{$s}".into(),
            2 => format!("[wave size=2]{words}[/wave]"),
            3 => "[plural value={$rounds} one=\"an oar\" other=\"% oars\"/]".into(),
            4 => "[ordinal value={$rounds} one=\"%st\" two=\"%nd\" other=\"%th\"/]".into(),
            5 => "[nomarkup][b][/nomarkup] [bell/] rings".into(),
            _ => words.into(),
        };
        format!("{}Line {} has {piece}.", self.one_of(&["", "Ann: ", "Old Bo: "]), self.lines)
    }

    /// Its value is exact in 32 bits, as long as play is short.
    fn number(&mut self, depth: usize) -> String {
        match self.random.usize(..if depth == 0 { 4 } else { 8 }) {
            0 => self.random.u8(..9).to_string(),
            1 => self.one_of(&["$a", "$b", "$rounds"]).into(),
            // Without the product, the peer cannot tell that a sum of two is a number.
            2 => format!("1 * visited_count(\"N{}\")", self.random.usize(..NODES)),
            3 => "0.5".into(),
            4 => {
                format!("{} {} {}", self.number(depth - 1), self.one_of(&["+", "-"]), self.number(depth - 1))
            }
            5 => format!("({} + 1) * 2", self.number(depth - 1)),
            6 => format!("$rounds % 2 - {}", self.number(depth - 1)),
            _ => format!("{} + 3 / 4", self.number(depth - 1)),
        }
    }

    fn test(&mut self, depth: usize) -> String {
        match self.random.usize(..if depth == 0 { 4 } else { 7 }) {
            0 if self.version == Version::Three => "$smart".into(),
            0 | 1 => self.one_of(&["$p", "$q", "true", "!$p", "$s == \"x\"", "$s neq \"x1\""]).into(),
            2 => format!("visited(\"N{}\")", self.random.usize(..NODES)),
            3 => {
                let operator = self.one_of(&["<", "lte", ">", ">=", "is", "!="]);
                format!("{} {operator} {}", self.number(1), self.number(0))
            }
            4 => format!("not ({})", self.test(depth - 1)),
            _ => {
                let operator = self.one_of(&["and", "or", "&&", "||"]);
                format!("{} {operator} {}", self.test(depth - 1), self.test(depth - 1))
            }
        }
    }
}
