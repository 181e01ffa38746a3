//! The fifteen normal mixtures of Marron and Wand (1992, table 1), on which density estimators are usually tried.

use super::law::Component;

pub const COUNT: usize = 15;

/// Gives a mixture by its number in the paper, counted from 1.
pub fn mixture(number: usize) -> Vec<Component> {
    let part = |weight: f64, mean: f64, sd: f64| Component { weight, mean, sd };
    let series =
        |from: i32, to: i32, of: &dyn Fn(f64) -> Component| (from..=to).map(|l| of(l.into())).collect::<Vec<_>>();
    let pair = |weight: f64, mean: f64, sd: f64| vec![part(weight, -mean, sd), part(weight, mean, sd)];
    let two_to = |power: f64| 2f64.powi(power as i32);
    let third: f64 = 2.0 / 3.0;
    match number {
        2 => vec![part(0.2, 0.0, 1.0), part(0.2, 0.5, third), part(0.6, 13.0 / 12.0, 5.0 / 9.0)],
        3 => series(0, 7, &|l| part(0.125, 3.0 * (third.powf(l) - 1.0), third.powf(l))),
        4 => vec![part(third, 0.0, 1.0), part(1.0 - third, 0.0, 0.1)],
        5 => vec![part(0.1, 0.0, 1.0), part(0.9, 0.0, 0.1)],
        6 => pair(0.5, 1.0, third),
        7 => pair(0.5, 1.5, 0.5),
        8 => vec![part(0.75, 0.0, 1.0), part(0.25, 1.5, 1.0 / 3.0)],
        9 => [pair(0.45, 1.2, 0.6), vec![part(0.1, 0.0, 0.25)]].concat(),
        10 => [vec![part(0.5, 0.0, 1.0)], series(0, 4, &|l| part(0.1, l / 2.0 - 1.0, 0.1))].concat(),
        11 => [pair(0.49, 1.0, third), series(0, 6, &|l| part(1.0 / 350.0, (l - 3.0) / 2.0, 0.01))].concat(),
        12 => [vec![part(0.5, 0.0, 1.0)], series(-2, 2, &|l| part(two_to(1.0 - l) / 31.0, l + 0.5, two_to(-l) / 10.0))]
            .concat(),
        13 => [
            pair(0.46, 1.0, third),
            series(1, 3, &|l| part(1.0 / 300.0, -l / 2.0, 0.01)),
            series(1, 3, &|l| part(7.0 / 300.0, l / 2.0, 0.07)),
        ]
        .concat(),
        14 => {
            series(0, 5, &|l| part(two_to(5.0 - l) / 63.0, (65.0 - 96.0 / two_to(l)) / 21.0, 32.0 / 63.0 / two_to(l)))
        }
        15 => [
            series(0, 2, &|l| part(2.0 / 7.0, (12.0 * l - 15.0) / 7.0, 2.0 / 7.0)),
            series(8, 10, &|l| part(1.0 / 21.0, 2.0 * l / 7.0, 1.0 / 21.0)),
        ]
        .concat(),
        _ => vec![part(1.0, 0.0, 1.0)],
    }
}
