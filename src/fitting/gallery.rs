//! A report's figures. Each is built alone: those in view first, and none where only numbers are wanted.

use std::pin::Pin;
use std::rc::Rc;

use super::{CacheKey, Context, Detail, Pace};
use crate::figure::{Figure, kind_of};
use crate::report::Report;

struct Entry<'a> {
    drawing: Pin<Box<dyn Future<Output = Option<Figure>> + 'a>>,
    is_slow: bool,
    is_in_view: bool,
}

pub struct Gallery<'a> {
    cx: &'a Context,
    entries: Vec<Entry<'a>>,
}

impl<'a> Gallery<'a> {
    pub fn new(cx: &'a Context) -> Self {
        Self { cx, entries: Vec::new() }
    }

    fn push(&mut self, id: &str, is_slow: bool, drawing: impl Future<Output = Option<Figure>> + 'a) {
        let Pace { detail, only, .. } = &*self.cx.pace;
        if *detail != Detail::Numbers && only.is_none_or(|ids| ids.contains(&kind_of(id))) {
            self.entries.push(Entry { drawing: Box::pin(drawing), is_slow, is_in_view: detail.has_in_view(id) });
        }
    }

    /// `draw` is given the blank figure with this id.
    pub fn add(&mut self, id: &str, draw: impl FnOnce(Figure) -> Figure + 'a) {
        self.add_if_any(id, |blank| Some(draw(blank)));
    }

    pub fn add_if_any(&mut self, id: &str, draw: impl FnOnce(Figure) -> Option<Figure> + 'a) {
        let blank = Figure::blank(id);
        self.push(id, false, async { draw(blank) });
    }

    /// The same for a drawing that pauses on its way.
    pub fn add_paced(&mut self, id: &str, draw: impl AsyncFnOnce(Figure) -> Figure + 'a) {
        let blank = Figure::blank(id);
        self.push(id, false, async { Some(draw(blank).await) });
    }

    /// A figure of a slow result that the data decide.
    pub fn add_from<K: CacheKey>(
        &mut self,
        id: &str,
        key: K,
        compute: impl Future<Output = K::Value> + 'a,
        draw: impl FnOnce(Figure, Rc<K::Value>) -> Figure + 'a,
    ) {
        let memo = &self.cx.data.memo;
        let blank = Figure::blank(id);
        let is_slow = memo.peek(&key).is_none();
        self.push(id, is_slow, async { Some(draw(blank, memo.get_async(key, compute).await)) });
    }

    /// Adds the figures in their order. The page gets the report before any that are slow or out of view, and a draft
    /// goes without those.
    pub async fn build_figures(self, report: &mut Report) {
        let start = report.figures.len();
        let mut entries: Vec<(usize, Entry)> = self.entries.into_iter().enumerate().collect();
        let mut hung: Vec<usize> = Vec::new();
        let mut has_published = false;
        // Picked one by one, since a sort's code would add to every link's download.
        while let Some(next) = (0..entries.len()).min_by_key(|&at| (!entries[at].1.is_in_view, entries[at].1.is_slow)) {
            let (place, entry) = entries.remove(next);
            if entry.is_slow || (!entry.is_in_view && !has_published) {
                if !report.is_final() {
                    return;
                }
                self.cx.pace.publish(report).await;
                has_published = true;
            }
            if let Some(figure) = entry.drawing.await {
                let index = hung.partition_point(|&other| other < place);
                hung.insert(index, place);
                report.figures.insert(start + index, figure);
            }
        }
    }
}
