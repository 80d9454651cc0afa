//! Pixels to draw on, and their PNG.

use std::convert::Infallible;

use anyhow::Result;
use embedded_graphics::mono_font::{MonoFont, MonoTextStyle};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, PrimitiveStyle, Rectangle};
use embedded_graphics::text::{Baseline, Text};

pub struct Canvas {
    size: Size,
    pixels: Vec<[u8; 3]>,
}

impl Canvas {
    pub fn new(size: Size, colour: Rgb888) -> Self {
        Self { size, pixels: vec![to_rgb_bytes(colour); size.width as usize * size.height as usize] }
    }

    pub fn fill_rectangle(&mut self, corner: Point, size: (u32, u32), colour: Rgb888) {
        let Ok(()) = self.fill_solid(&Rectangle::new(corner, size.into()), colour);
    }

    pub fn fill_circle(&mut self, centre: Point, diameter: u32, colour: Rgb888) {
        let Ok(()) =
            Circle::with_center(centre, diameter).into_styled(PrimitiveStyle::with_fill(colour)).draw(self);
    }

    /// `start` is at the left end, halfway up the letters.
    pub fn draw_text(&mut self, text: &str, start: Point, font: &MonoFont, colour: Rgb888) {
        let Ok(_) =
            Text::with_baseline(text, start, MonoTextStyle::new(font, colour), Baseline::Middle).draw(self);
    }

    pub fn encode_png(&self) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size.width, self.size.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(file)
    }
}

fn to_rgb_bytes(colour: Rgb888) -> [u8; 3] {
    [colour.r(), colour.g(), colour.b()]
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        self.size
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        for Pixel(Point { x, y }, colour) in pixels {
            if (x as u32) < self.size.width && (y as u32) < self.size.height {
                self.pixels[y as usize * self.size.width as usize + x as usize] = to_rgb_bytes(colour);
            }
        }
        Ok(())
    }
}
