//! The groups' figures laid over each other. The colour tells the group, and the dash the estimator.

use super::merge::Fitted;
use crate::data::keys::{HIDDEN_LEVELS, PANELS};
use crate::figure::{Figure, Ink, Mark, Pen, Role, Shape, Style, Toggle};
use crate::fitting::Context;
use crate::report::Level;
use crate::stats::interval::Interval;
use crate::stats::numeric::extent;
use crate::text::Message;

/// This stands in the id of a group's own copy of the main figure, before the group's number.
const PANEL: &str = ":group-";

pub fn is_panel(id: &str) -> bool {
    id.contains(PANEL)
}

pub fn pen(level: &Level) -> Pen {
    level.colouring(Pen::STRONG.width(4.0))
}

/// The figures that the lab compares groups by show all the groups. The rest show the `detailed` one.
pub fn figures(cx: &Context, fitted: &[Fitted], detailed: Fitted) -> Vec<Figure> {
    let hidden = cx.get(&HIDDEN_LEVELS);
    let hidden: Vec<&str> = hidden.lines().collect();
    let mut figures = Vec::new();
    let mut panels = Vec::new();
    for (place, figure) in detailed.report.figures.iter().enumerate() {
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
        if place == 0 && cx.get(&PANELS) {
            own.retain(|(level, _)| !hidden.contains(&level.name.as_str()));
            panels.extend(own.iter().map(|&(level, own)| panel(own, level, &whole)));
        }
        figures.push(whole);
    }
    figures.extend(panels);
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
    whole.keys.extend(model.keys.iter().cloned());
    for (order, (level, figure)) in shown().enumerate() {
        let leading = leading_line(figure);
        for (place, mark) in figure.marks.iter().enumerate() {
            if belongs_to_group(mark) {
                // One group's lines tell the values of τ for all, and more labels would hide the data.
                let is_leading = Some(place) == leading;
                let is_untagged = order > 0 && !is_leading && mark.tag.is_some();
                let mark = if is_untagged { &Mark { tag: None, is_minor: true, ..mark.clone() } } else { mark };
                add(&mut whole, mark, level, is_leading);
            } else if may_be_shared(mark) && !whole.marks.contains(mark) {
                whole.add(mark.clone());
            }
        }
    }
    whole
}

/// The place of the line that bears its group's name: the first of the boldest estimates.
fn leading_line(figure: &Figure) -> Option<usize> {
    let is_estimate = |mark: &Mark| mark.role == Role::Estimate && matches!(mark.shape, Shape::Line { .. });
    let lines = figure.marks.iter().enumerate().filter(|(_, mark)| is_estimate(mark));
    lines.rev().max_by(|(_, one), (_, other)| one.pen.width.total_cmp(&other.pen.width)).map(|(place, _)| place)
}

/// The legend names the kind of mark once, in no group's colour. A line with a tag names itself.
fn add(whole: &mut Figure, mark: &Mark, level: &Level, is_leading: bool) {
    if let Shape::Stem { .. } = mark.shape {
        return whole.add(Mark {
            pen: level.colouring(mark.pen),
            label: mark.label.clone().map(|label| level.naming(label)),
            ..mark.clone()
        });
    }

    let has_entry = mark.label.is_some() && !mark.is_minor && mark.tag.is_none();
    if has_entry && whole.keys.iter().all(|key| key.label != mark.label) {
        whole.keys.push(Mark { pen: Pen { ink: Ink::Strong, ..mark.pen }, ..mark.clone() });
    }
    let label = mark.label.clone().map(|label| level.naming(label));
    let tag = match mark.tag.clone() {
        Some(tag) if is_leading => Some(level.naming(tag)),
        None if is_leading => Some(Message::verbatim(&level.name)),
        tag => tag,
    };
    whole.add(Mark { pen: level.colouring(mark.pen), label, tag, is_minor: true, ..mark.clone() });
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
        id: format!("{}{PANEL}{}", own.id, level.place + 1),
        title: level.naming(own.title.clone()),

        marks: own.marks.iter().map(coloured).collect(),
        keys: Vec::new(),
        toggles: Vec::new(),
        ..overlay.clone()
    }
}
