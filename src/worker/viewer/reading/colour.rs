//! Terminal colours (SGR), moved only as far as it takes to read them in each theme.

use crate::protocol::viewer::Style;

const PALETTE: [u32; 16] = [
    0x303030, 0xd83a3a, 0x2ea043, 0xc69500, 0x3b7ddd, 0xb052c8, 0x1b9aaa, 0xb8b8b8, // normal
    0x808080, 0xff5c57, 0x3fc65c, 0xe8c030, 0x5ca4ff, 0xd67cf0, 0x39c5cf, 0xf4f4f4, // bright
];
const BLACK: u32 = 0;
const WHITE: u32 = 0xffffff;
/// At least as dark as any row of the light theme, and as light as any of the dark one: see `style/viewer.css`.
const LIGHT_PAPER: u32 = 0xe0e0e0;
const DARK_PAPER: u32 = 0x383838;
/// What WCAG asks of small text.
const CONTRAST: f32 = 4.5;

/// The state of a terminal's pen.
#[derive(Clone, Copy, Default)]
pub struct Pen {
    foreground: Option<u32>,
    background: Option<u32>,
    dim: bool,
    inverse: bool,
    face: Style,
}

impl Pen {
    /// Applies the parameters of one `ESC [ … m`.
    pub fn apply(&mut self, parameters: &str) {
        let number = |text: &str| if text.is_empty() { Some(0) } else { text.parse::<u8>().ok() };
        let mut parameters = parameters.split(';');
        while let Some(parameter) = parameters.next() {
            let (code, inside) = parameter.split_once(':').unwrap_or((parameter, ""));
            let mut extended = || {
                if inside.is_empty() {
                    return extended_colour(&mut parameters.by_ref().map(number));
                }
                // With colons, a colour space may stand between the 2 and the red.
                let has_space = inside.split(':').count() > 4;
                let parts = inside.split(':').enumerate().filter(|&(at, _)| !(has_space && at == 1));
                extended_colour(&mut parts.map(|(_, part)| number(part)))
            };
            match number(code) {
                Some(0) => *self = Self::default(),
                Some(1) => self.face.bold = true,
                Some(2) => self.dim = true,
                Some(22) => (self.face.bold, self.dim) = (false, false),
                Some(code @ (3 | 23)) => self.face.italic = code == 3,
                Some(code @ (4 | 24)) => self.face.underline = code == 4 && inside != "0",
                Some(code @ (7 | 27)) => self.inverse = code == 7,
                Some(code @ (9 | 29)) => self.face.strike = code == 9,
                Some(code @ 30..=37) => self.foreground = Some(indexed(code - 30)),
                Some(code @ 90..=97) => self.foreground = Some(indexed(code - 82)),
                Some(code @ 40..=47) => self.background = Some(indexed(code - 40)),
                Some(code @ 100..=107) => self.background = Some(indexed(code - 92)),
                Some(38) => self.foreground = extended(),
                Some(48) => self.background = extended(),
                // An underline's colour is not shown, but its parameters must not be read as codes.
                Some(58) => _ = extended(),
                Some(39) => self.foreground = None,
                Some(49) => self.background = None,
                _ => {}
            }
        }
    }

    pub fn style(&self) -> Style {
        let (ink, paper) = if self.inverse {
            (self.background, self.foreground.or(Some(PALETTE[7])))
        } else {
            (self.foreground.or(self.dim.then_some(PALETTE[8])), self.background)
        };
        let ink = match paper {
            Some(paper) => Some(readable(ink.unwrap_or(farthest(paper)), paper)).map(|ink| (ink, ink)),
            None => ink.map(|ink| (readable(ink, LIGHT_PAPER), readable(ink, DARK_PAPER))),
        };
        Style { ink, paper, ..self.face }
    }
}

/// `5;INDEX` or `2;RED;GREEN;BLUE`.
fn extended_colour(numbers: &mut dyn Iterator<Item = Option<u8>>) -> Option<u32> {
    match numbers.next()?? {
        5 => Some(indexed(numbers.next()??)),
        2 => Some(u32::from_be_bytes([0, numbers.next()??, numbers.next()??, numbers.next()??])),
        _ => None,
    }
}

/// xterm's 256 colours: sixteen named ones, a cube of six levels a side, and 24 greys.
fn indexed(index: u8) -> u32 {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    match index {
        0..16 => PALETTE[usize::from(index)],
        16..232 => {
            u32::from_be_bytes([0, level((index - 16) / 36), level((index - 16) / 6 % 6), level((index - 16) % 6)])
        }
        232.. => 0x010101 * (8 + 10 * u32::from(index - 232)),
    }
}

fn luminance(colour: u32) -> f32 {
    let [_, red, green, blue] = colour.to_be_bytes().map(|channel| match f32::from(channel) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    });
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

fn contrast(one: u32, other: u32) -> f32 {
    let ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
    ratio.max(ratio.recip())
}

fn farthest(paper: u32) -> u32 {
    if contrast(BLACK, paper) > contrast(WHITE, paper) { BLACK } else { WHITE }
}

/// Mixes black or white into `ink` until it stands out from `paper`.
fn readable(ink: u32, paper: u32) -> u32 {
    const STEPS: u32 = 32;
    let goal = farthest(paper);
    let mix = |step: u32| {
        let channel = |shift: u32| ((ink >> shift & 0xff) * (STEPS - step) + (goal >> shift & 0xff) * step) / STEPS;
        channel(16) << 16 | channel(8) << 8 | channel(0)
    };
    (0..STEPS).map(mix).find(|&mixed| contrast(mixed, paper) >= CONTRAST).unwrap_or(goal)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn style(parameters: &str) -> Style {
        let mut pen = Pen::default();
        pen.apply(parameters);
        pen.style()
    }

    #[test]
    fn reads_every_spelling_of_a_colour() {
        for spelling in ["48;5;208", "48:5:208", "48;2;255;135;0", "48:2::255:135:0", "48:2:255:135:0"] {
            let style = style(&format!("{spelling};1"));
            assert_eq!((style.paper, style.bold), (Some(0xff8700), true), "{spelling}");
        }
        assert_eq!(style("48;5;255").paper, Some(0xeeeeee));
        assert_eq!(style("01;91"), style("1;38;5;9"));
    }

    #[test]
    fn resets_and_ignores_what_it_does_not_know() {
        for parameters in ["", "1;31;0", "1;31;22;39", "4;4:0", "58;5;1", "38;5;999", "38;2;1", "?25"] {
            assert_eq!(style(parameters), Style::default(), "{parameters}");
        }
    }

    #[test]
    fn every_colour_can_be_read_in_both_themes_and_on_any_background() {
        for index in 0..=255 {
            let (light, dark) = style(&format!("38;5;{index}")).ink.unwrap();
            assert!(contrast(light, LIGHT_PAPER) >= CONTRAST && contrast(dark, DARK_PAPER) >= CONTRAST, "{index}");
            let on_itself = style(&format!("38;5;{index};48;5;{index}"));
            assert!(contrast(on_itself.ink.unwrap().0, indexed(index)) >= CONTRAST, "{index}");
        }
    }

    #[test]
    fn a_colour_that_can_be_read_stays() {
        assert_eq!(style("38;2;0;0;160").ink.unwrap().0, 0x0000a0);
        assert_eq!(style("38;2;255;255;0").ink.unwrap().1, 0xffff00);
    }
}
