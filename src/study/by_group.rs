//! A replication of rows that are split into groups: each is resampled and fitted by itself.

use std::rc::Rc;

use crate::fitting::{Dataset, GroupData};
use crate::report::{Level, Trial};
use crate::text::{Note, Outcome};

/// `fit` resamples the data that it is given, and fits them.
pub async fn trial(data: &Rc<Dataset>, fit: impl AsyncFn(&Rc<Dataset>) -> Outcome<Trial>) -> Outcome<Trial> {
    if data.groups.is_empty() {
        return fit(data).await;
    }
    let mut whole: Option<Trial> = None;
    let mut gap: Option<Note> = None;
    for GroupData { level, data, .. } in &data.groups {
        match async { fit(&data.clone()?).await }.await {
            Ok(own) => whole = Some(joined(whole, own, level)),
            Err(error) => gap = gap.or(Some(error.in_group(&level.name))),
        }
    }
    match (whole, gap) {
        (None, Some(error)) => Err(error),
        (whole, gap) => Ok(Trial { gap, ..whole.unwrap_or_default() }),
    }
}

/// `whole` with one more group's trial. Their curves share their points, which follow from all the rows.
fn joined(whole: Option<Trial>, mut own: Trial, level: &Level) -> Trial {
    let curves = own.curves.iter_mut().flat_map(|set| &mut set.estimates).map(|curve| &mut curve.series);
    for series in own.readings.iter_mut().map(|reading| &mut reading.series).chain(curves) {
        *series = series.in_level(level);
    }
    let Some(mut whole) = whole else { return own };
    whole.readings.extend(own.readings);
    if let (Some(all), Some(own)) = (&mut whole.curves, own.curves)
        && own.x == all.x
    {
        all.estimates.extend(own.estimates);
    }
    whole
}
