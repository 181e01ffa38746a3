//! The colours and sizes that figures are drawn in.

use plotters::style::RGBColor;

use super::Ink;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Theme {
    pub dark: bool,
    /// Multiplies type sizes and line widths.
    pub zoom: f64,
}

/// After Okabe and Ito's palette for colour-blind readers, with the pale hues darkened for a white page.
/// Estimators take the first six, and groups all.
const LIGHT_SERIES: [u32; 12] = [
    0x0072B2, 0xD55E00, 0x008A66, 0xB5508F, 0xA87B00, 0x4A3F9F, 0xB01E2C, 0x00838F, 0x5C7A00, 0x7B4A22, 0x8E24AA,
    0x37474F,
];
const DARK_SERIES: [u32; 12] = [
    0x56B4E9, 0xFF9147, 0x35C99B, 0xE594C4, 0xF0D442, 0xA99CFF, 0xFF6B7A, 0x7FE7EF, 0xB5D94C, 0xC9A27E, 0xDD77FF,
    0xC5D0D6,
];

fn rgb(hex: u32) -> RGBColor {
    let [_, red, green, blue] = hex.to_be_bytes();
    RGBColor(red, green, blue)
}

fn blend(from: RGBColor, to: RGBColor, share: f32) -> RGBColor {
    let mix = |a: u8, b: u8| (f32::from(a) + share * (f32::from(b) - f32::from(a))) as u8;
    RGBColor(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
}

impl Theme {
    /// The theme for paper and slides, whatever the page's theme.
    pub const PRINTED: Self = Self { dark: false, zoom: 1.0 };

    fn pick(self, light: u32, dark: u32) -> RGBColor {
        rgb(if self.dark { dark } else { light })
    }

    /// The same as `--surface` in the style sheet.
    pub fn background(self) -> RGBColor {
        self.pick(0xFFFFFF, 0x171C24)
    }

    pub fn grid(self) -> RGBColor {
        self.pick(0xE9ECF0, 0x272E39)
    }

    pub fn text(self) -> RGBColor {
        self.pick(0x434C5A, 0xB9C2CF)
    }

    pub fn colour(self, ink: Ink) -> RGBColor {
        match ink {
            Ink::Series(index) => self.pick(LIGHT_SERIES[index as usize % 12], DARK_SERIES[index as usize % 12]),
            Ink::Strong => self.pick(0x161B22, 0xF0F3F7),
            Ink::Muted => self.pick(0x6B7686, 0x94A0B1),
            Ink::Alert => self.pick(0xC62839, 0xFF7B86),
            Ink::Ramp(place) => {
                // By way of purple: straight from blue to orange would pass through grey.
                let (series, place) = if place < 0.5 { ((0, 3), 2.0 * place) } else { ((3, 1), 2.0 * place - 1.0) };
                blend(self.colour(Ink::Series(series.0)), self.colour(Ink::Series(series.1)), place)
            }
        }
    }

    /// A raster's cell is orange at −1, the background's colour at 0, and blue at 1.
    pub fn shade(self, shade: f64) -> RGBColor {
        blend(self.background(), self.colour(Ink::Series(u8::from(shade < 0.0))), shade.abs() as f32)
    }

    pub fn css(self, ink: Ink) -> String {
        let RGBColor(red, green, blue) = self.colour(ink);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}
