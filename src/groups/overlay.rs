//! The groups' figures laid over each other. The colour tells the group, and the dash the estimator.

use super::merge::Fitted;
use crate::data::keys::{HIDDEN_LEVELS, PANELS};
use crate::figure::{Figure, Ink, Mark, Pen, Role, Shape, Size, Style, Toggle};
use crate::fitting::Context;
use crate::report::Level;
use crate::stats::interval::Interval;
use crate::stats::numeric::extent;
use crate::text::Message;

pub fn pen(level: &Level) -> Pen {
    level.colouring(Pen::STRONG.width(4.0))
}

/// The figures that the lab compares groups by show all the groups. The rest show the `detailed` one.
pub fn figures(cx: &Context, fitted: &[Fitted], detailed: Fitted) -> Vec<Figure> {
    let hidden = cx.get(&HIDDEN_LEVELS);
    let hidden: Vec<&str> = hidden.lines().collect();
    let mut figures = Vec::new();
    let mut panels = Vec::new();
    for figure in &detailed.report.figures {
        if !cx.settings.lab.compared.contains(&figure.kind()) {
            figures.push(Figure {
                title: detailed.level.naming(figure.title.clone()),
                editable: None,
                ..figure.clone()
            });
            continue;
        }
        let mut own = Vec::new();
        for Fitted { level, report } in fitted {
            own.extend(report.figures.iter().find(|other| other.id == figure.id).map(|own| (*level, own)));
        }
        // A draft waits for every group, or it would seem to lack some.
        if own.len() < fitted.len() && fitted.iter().any(|group| !group.report.is_final()) {
            continue;
        }
        let whole = overlaid(figure, &own, &hidden);
        if figure.size == Size::Main && cx.get(&PANELS) {
            own.retain(|(level, _)| !hidden.contains(&level.name.as_str()));
            panels.extend(own.iter().map(|&(level, own)| panel(own, level, &whole)));
        }
        figures.push(whole);
    }
    let large = figures.iter().take_while(|figure| figure.size.is_large()).count();
    figures.splice(large..large, panels);
    figures
}

fn belongs_to_group(mark: &Mark) -> bool {
    matches!(mark.role, Role::Estimate | Role::Data)
}

fn may_be_shared(mark: &Mark) -> bool {
    matches!(mark.role, Role::Prior | Role::Guide)
}

fn overlaid(model: &Figure, own: &[(&Level, &Figure)], hidden: &[&str]) -> Figure {
    let mut whole = Figure { marks: Vec::new(), editable: None, probed: false, ..model.clone() };
    let spanning = |range: fn(&Figure) -> Interval| extent(own.iter().flat_map(|(_, figure)| range(figure).ends()));
    whole.x.range = spanning(|figure| figure.x.range).unwrap_or(model.x.range);
    whole.y.range = spanning(|figure| figure.y.range).unwrap_or(model.y.range);
    whole.toggles = own.iter().map(|(level, _)| toggle(level, hidden)).collect();
    let shown = || own.iter().filter(|(level, _)| !hidden.contains(&level.name.as_str()));
    let key = |level: &Level| Mark::line(&[], &[], Style::estimate(pen(level))).named(Message::verbatim(&level.name));
    whole.keys = shown().map(|(level, _)| key(level)).collect();
    for (level, figure) in shown() {
        for mark in &figure.marks {
            if belongs_to_group(mark) {
                add(&mut whole, mark, level);
            } else if may_be_shared(mark) && !whole.marks.contains(mark) {
                whole.add(mark.clone());
            }
        }
    }
    whole
}

/// The legend names the kind of mark once, in no group's colour. The lines of a fan differ by colour alone, so have no entry.
fn add(whole: &mut Figure, mark: &Mark, level: &Level) {
    if let Shape::Stem { .. } = mark.shape {
        return whole.add(Mark {
            pen: level.colouring(mark.pen),
            label: mark.label.clone().map(|label| level.naming(label)),
            ..mark.clone()
        });
    }
    // A key is drawn without colour, so it cannot stand for a line that only its shade tells apart.
    let has_entry = mark.label.is_some() && !mark.is_minor && !matches!(mark.pen.ink, Ink::Ramp(_));
    if has_entry && whole.keys.iter().all(|key| key.label != mark.label) {
        whole.keys.push(Mark { pen: Pen { ink: Ink::Strong, ..mark.pen }, ..mark.clone() });
    }
    let label = mark.label.clone().map(|label| level.naming(label));
    whole.add(Mark { pen: level.colouring(mark.pen), label, is_minor: true, ..mark.clone() });
}

fn toggle(level: &Level, hidden: &[&str]) -> Toggle {
    let is_on = !hidden.contains(&level.name.as_str());
    let others = hidden.iter().copied().filter(|&other| other != level.name);
    let then_hidden: Vec<&str> = others.chain(is_on.then_some(level.name.as_str())).collect();
    Toggle { name: level.name.clone(), pen: pen(level), is_on, change: HIDDEN_LEVELS.to(then_hidden.join("\n")) }
}

/// A group's own figure, whole, on the overlay's axes.
fn panel(own: &Figure, level: &Level, overlay: &Figure) -> Figure {
    let coloured = |mark: &Mark| Mark {
        pen: if belongs_to_group(mark) { level.colouring(mark.pen) } else { mark.pen },
        ..mark.clone()
    };
    Figure {
        id: format!("{}:group-{}", own.id, level.place + 1),
        title: level.naming(own.title.clone()),
        size: Size::Small,
        marks: own.marks.iter().map(coloured).collect(),
        keys: Vec::new(),
        toggles: Vec::new(),
        ..overlay.clone()
    }
}
