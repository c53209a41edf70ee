//! The patch check, held against what loading a save really does.

use std::sync::Arc;

use dialog_check::{Fate, refusals, save_points};
use dialog_core::{Event, Fit, Program, Runner};

use crate::project;

const RELEASED: &str = ":: Start\nThe gate is open.\nYou walk in.\n-> Wipe your feet\nIt is warm.\n[[Hall]]\n\
                        :: Hall\nA long hall.\n<<goto Cave>>\n:: Cave\nDark in here.\nAnd wet.";

fn program(script: &str) -> Option<Arc<Program>> {
    Some(project(&[("a.twee", script)]).compile().ok()?.program().clone())
}

#[test]
fn each_point_has_the_fate_of_a_save_made_there() {
    let patches = [
        RELEASED.to_owned(),
        RELEASED.replace("You walk in.", "You walk inside."),
        RELEASED.replace("Hall", "Lobby"),
        RELEASED.replace("[[Hall]]", "<<goto Hall>>"),
        RELEASED.replace("-> Wipe your feet\n", ""),
        RELEASED.replace("<<goto Cave>>\n:: Cave\nDark in here.\nAnd wet.", ""),
    ];
    let released = program(RELEASED).unwrap();
    for patch in patches {
        let patched = program(&patch).unwrap();
        let (mut runner, mut loads) = (Runner::new(released.clone()).unwrap(), Vec::new());
        loop {
            let is_menu = match runner.next().unwrap() {
                Event::End => break,
                event => matches!(event, Event::Menu(_)),
            };
            loads.push(Runner::new(patched.clone()).unwrap().restore(&runner.save()).ok());
            if is_menu {
                runner.choose(0).unwrap();
            }
        }
        let foretold = save_points(&released, &patched).into_iter().map(|point| match point.fate {
            Fate::Exact => Some(Fit::Exact),
            Fate::Moved(_) => Some(Fit::Moved),
            Fate::Refused => None,
        });
        assert_eq!(foretold.collect::<Vec<_>>(), loads, "{patch}");
    }
}

#[test]
fn a_lost_node_is_one_error_even_if_it_only_called_another() {
    let released =
        program(":: Start\n<<goto Hub>>\n:: Hub\n<<call Shop>>\n:: Shop\nBuy?\n:: Cave\nDark.\nWet.")
            .unwrap();
    let errors =
        refusals(&save_points(&released, &program(":: Start\n<<goto Shop>>\n:: Shop\nBuy?").unwrap()));
    assert_eq!(errors.iter().map(|error| error.line()).collect::<Vec<_>>(), [4, 8]);
}

#[test]
fn a_renamed_variable_is_reported_once() {
    let released = program(":: Start\n<<set $gold to 1, $hp to 2, _t to 3>>\n<<set $gold++>>").unwrap();
    let dropped = dialog_check::dropped_variables(
        &released,
        &program(":: Start\n<<set $cash to 1, $hp to 2>>").unwrap(),
    );
    assert_eq!(dropped.len(), 1);
    assert_eq!(dropped[0].message, "saves hold `$gold`, and the new version has no such variable");
}
