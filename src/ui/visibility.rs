//! Whether a part of the page is on the screen. A drag has no time for what nobody can see.

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{IntersectionObserver, IntersectionObserverEntry, IntersectionObserverInit};

use super::scene_state::SceneState;
use super::widgets::effect;

#[derive(Clone, Copy)]
pub struct Visibility {
    /// This must be put on the element that is watched.
    pub element: NodeRef<Div>,
    pub is_visible: RwSignal<bool>,
    scene: SceneState,
}

impl Visibility {
    pub fn new(scene: SceneState) -> Self {
        let element = NodeRef::<Div>::new();
        let is_visible = RwSignal::new(true);
        effect(move || {
            let scrolled = Closure::<dyn Fn(_)>::new(move |entries: Vec<IntersectionObserverEntry>| {
                is_visible.try_set(entries.last().is_some_and(IntersectionObserverEntry::is_intersecting));
            });
            // A sliver at the foot of the screen shows nothing that is worth a frame.
            let options = IntersectionObserverInit::new();
            options.set_root_margin("0px 0px -60px");
            let observer = IntersectionObserver::new_with_options(scrolled.as_ref().unchecked_ref(), &options).ok()?;
            observer.observe(element.get()?.as_ref());
            let held = StoredValue::new_local((observer, scrolled));
            on_cleanup(move || _ = held.try_with_value(|held| held.0.disconnect()));
            Some(())
        });
        Self { element, is_visible, scene }
    }

    /// A memo calls this. It gives what `latest` gives or, out of sight during a drag, what it gave `earlier`.
    pub fn hold<T: Clone>(self, earlier: Option<&T>, latest: impl FnOnce() -> T) -> T {
        match earlier {
            Some(earlier) if !self.is_visible.get() && self.scene.is_moving.get() => earlier.clone(),
            _ => latest(),
        }
    }
}
