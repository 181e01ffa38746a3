//! A point in pixels, or as shares of a plot's axes.

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn moved(self, across: f64, down: f64) -> Self {
        Self::new(self.x + across, self.y + down)
    }

    /// This share of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        self.moved(share * (other.x - self.x), share * (other.y - self.y))
    }

    pub fn distance_to(self, other: Self) -> f64 {
        (other.x - self.x).hypot(other.y - self.y)
    }

    pub fn is_in_unit_square(self) -> bool {
        (0.0..=1.0).contains(&self.x) && (0.0..=1.0).contains(&self.y)
    }
}
