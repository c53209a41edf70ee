//! Dialog trees, explored as a game's own test would.

use dialog_check::explore::Explorer;
use dialog_core::{Condition, Declarations, Dialog, DialogChoice, DialogNode, Manager};

fn talk(name: &str, option: DialogChoice) -> Dialog {
    let goodbye = DialogChoice::new(format!("Goodbye, {name}.")).end();
    Dialog::new(name).with_node(DialogNode::new("hello").say(name, "Well?").choice(option).choice(goodbye))
}

#[test]
fn dialogs_are_played_in_any_order_and_any_number_of_times() {
    let dialogs = Manager::try_from(vec![
        talk(
            "smith",
            DialogChoice::new("Mend it.")
                .show(Condition::has("blade"))
                .take("blade", 1)
                .set("is_mended", true),
        ),
        talk("diver", DialogChoice::new("Dive for it.").once().give("blade", 1)),
        talk("queen", DialogChoice::new("It is mended.").show(Condition::flag("is_mended"))),
        talk("thief", DialogChoice::new("I have two.").show(Condition::expr("count(\"blade\") gte 2"))),
    ])
    .unwrap();
    let program = std::sync::Arc::new(dialogs.tour(&Declarations::default()).unwrap());
    let report = Explorer::new(program.clone()).run();
    assert!(report.is_complete() && report.traps.is_empty() && report.endings.len() == 1);
    let unreached = report.unreached.iter().map(|it| program.key(program.text_of(it.op).unwrap()));
    assert_eq!(Vec::from_iter(unreached), ["I have two."]);

    let by_proofs_alone = Explorer::new(program.clone()).effort(0, 0).run();
    let proven = by_proofs_alone.unreached.iter().filter(|it| it.is_proven).map(|it| it.op);
    assert_eq!(Vec::from_iter(proven), [report.unreached[0].op]);
}
