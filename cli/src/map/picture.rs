//! The map's layout: the coloured plan with its walls and marks, a title, a legend and a scale bar.

use std::collections::BTreeSet;

use anyhow::Result;
use embedded_graphics::mono_font::MonoFont;
use embedded_graphics::mono_font::iso_8859_1::{FONT_9X15, FONT_10X20};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use glam::DVec2;

use super::canvas::Canvas;
use super::floor;
use super::options::{Centre, Options};
use super::plan::Plan;
use crate::scene::Scene;
use crate::table::format_number;

const PLAN_PIXELS: usize = 768;
const MARGIN: i32 = 20;
const TOP_MARGIN: i32 = 68;
const BOTTOM_MARGIN: i32 = 52;
const LEGEND_WIDTH: i32 = 110;
const LEGEND_HEIGHT: i32 = 240;
/// More names than this would hide the map.
const MAX_LABEL_COUNT: usize = 12;

const FONT: &MonoFont = &FONT_9X15;
const BACKGROUND_COLOUR: Rgb888 = Rgb888::new(24, 26, 32);
const FOREGROUND_COLOUR: Rgb888 = Rgb888::WHITE;
const NO_PATH_COLOUR: Rgb888 = Rgb888::new(90, 90, 90);
/// The vermilion of Okabe and Ito's palette, which those with any common colour blindness can tell from viridis.
const DOOR_COLOUR: Rgb888 = Rgb888::new(213, 94, 0);

pub struct Picture<'a> {
    pub scene: &'a Scene,
    pub options: &'a Options,
    pub centre: &'a Centre,
    pub plan: &'a Plan<'a>,
    pub heights: &'a [Option<f64>],
    /// For each cell: none with no floor, and not a number with no path.
    pub values: &'a [Option<f32>],
}

impl Picture<'_> {
    pub fn encode_png(&self) -> Result<Vec<u8>> {
        let (title, subtitle) = self.format_titles();
        let far_corner = self.to_pixel(DVec2::new(self.plan.get_size().x, 0.0));
        let text_width = (title.chars().count() * 10).max(subtitle.chars().count() * 9) as i32;
        let width = (far_corner.x + LEGEND_WIDTH).max(MARGIN + text_width) + MARGIN;
        let height = far_corner.y.max(TOP_MARGIN + LEGEND_HEIGHT + 100) + BOTTOM_MARGIN;
        let mut canvas = Canvas::new(Size::new(width as u32, height as u32), BACKGROUND_COLOUR);
        let range = self.get_legend_range();
        self.draw_cells(&mut canvas, range);
        self.draw_walls(&mut canvas);
        self.draw_endpoints(&mut canvas);
        canvas.draw_text(&title, Point::new(MARGIN, 22), &FONT_10X20, FOREGROUND_COLOUR);
        canvas.draw_text(&subtitle, Point::new(MARGIN, 46), FONT, FOREGROUND_COLOUR);
        self.draw_legend(&mut canvas, Point::new(far_corner.x + MARGIN, TOP_MARGIN + 8), range);
        self.draw_scale_bar(&mut canvas, Point::new(MARGIN, far_corner.y + 26));
        canvas.encode_png()
    }

    fn get_cell_size_pixels(&self) -> usize {
        (PLAN_PIXELS / self.plan.columns.max(self.plan.rows)).max(1)
    }

    fn to_pixel(&self, point: DVec2) -> Point {
        let pixel = (DVec2::new(point.x, self.plan.get_size().y - point.y)
            * self.get_cell_size_pixels() as f64)
            .round();
        Point::new(MARGIN + pixel.x as i32, TOP_MARGIN + pixel.y as i32)
    }

    fn format_titles(&self) -> (String, String) {
        let Options { result, band, time, .. } = self.options;
        let band =
            if result.has_bands { [" at 250 Hz", " at 1 kHz", " at 4 kHz"][*band as usize] } else { "" };
        let between = format!("between {} and", truncate_name(&self.centre.name));
        let relation = if result.is_environment_result() { "at" } else { &between };
        let is_flat = self.heights.iter().all(|&height| height == Some(0.0));
        let height = if is_flat {
            "on a level cut".to_owned()
        } else {
            format!("{} m over the floor", self.options.height)
        };
        let time_suffix = if *time > 0.0 { format!(", at {time} s") } else { String::new() };
        (
            format!("{}: {}{band}", truncate_name(&self.scene.name), result.name),
            format!("{relation} each point {height}{time_suffix}"),
        )
    }

    fn get_legend_range(&self) -> [f32; 2] {
        self.options.range.or(self.options.result.range).unwrap_or_else(|| {
            let largest = f64::from(self.values.iter().flatten().copied().fold(1e-3, f32::max));
            let step = round_down_to_step(largest / 4.0);
            [0.0, ((largest / step).ceil() * step) as f32]
        })
    }

    fn draw_cells(&self, canvas: &mut Canvas, [low, high]: [f32; 2]) {
        let side = self.get_cell_size_pixels() as u32;
        for (cell, value) in self.values.iter().enumerate() {
            let Some(value) = value else { continue };
            let colour = if value.is_nan() {
                NO_PATH_COLOUR
            } else {
                sample_palette(((value - low) / (high - low)).into())
            };
            canvas.fill_rectangle(
                self.to_pixel(self.plan.get_cell_centre(cell) + DVec2::new(-0.5, 0.5)),
                (side, side),
                colour,
            );
        }
    }

    /// Light lines with dark edges show on every colour.
    fn draw_walls(&self, canvas: &mut Canvas) {
        let mut pixels = BTreeSet::new();
        floor::trace_wall_outlines(
            self.plan,
            self.heights,
            0.7 / self.get_cell_size_pixels() as f64,
            |point, is_door| {
                pixels.insert((is_door, self.to_pixel(point)));
            },
        );
        for &(_, pixel) in &pixels {
            canvas.fill_rectangle(pixel - Point::new(1, 1), (3, 3), BACKGROUND_COLOUR);
        }
        for &(is_door, pixel) in &pixels {
            match is_door {
                true => canvas.fill_rectangle(pixel - Point::new(1, 1), (3, 3), DOOR_COLOUR),
                false => canvas.fill_rectangle(pixel, (1, 1), FOREGROUND_COLOUR),
            }
        }
    }

    fn draw_endpoints(&self, canvas: &mut Canvas) {
        let listener =
            self.scene.trajectory.get_pose(self.options.time).ok().map(|pose| ("listener", pose.position));
        let emitters = self.scene.emitters.iter().map(|emitter| (emitter.name.as_str(), emitter.position));
        for (name, position) in emitters.chain(listener) {
            let point = self.plan.to_plan_position(position);
            if point.cmplt(DVec2::splat(-1.0)).any() || point.cmpgt(self.plan.get_size() + 1.0).any() {
                continue;
            }
            let (pixel, is_centre) = (self.to_pixel(point), position == self.centre.position);
            let diameter = if is_centre { 11 } else { 5 };
            canvas.fill_circle(pixel, diameter + 4, BACKGROUND_COLOUR);
            canvas.fill_circle(pixel, diameter, FOREGROUND_COLOUR);
            if is_centre || self.scene.emitters.len() <= MAX_LABEL_COUNT {
                let name = truncate_name(name);
                canvas.fill_rectangle(
                    pixel + Point::new(10, -8),
                    (name.chars().count() as u32 * 9 + 6, 18),
                    BACKGROUND_COLOUR,
                );
                canvas.draw_text(&name, pixel + Point::new(13, 0), FONT, FOREGROUND_COLOUR);
            }
        }
    }

    fn draw_legend(&self, canvas: &mut Canvas, corner: Point, [low, high]: [f32; 2]) {
        for row in 0..=LEGEND_HEIGHT {
            let colour = sample_palette(1.0 - f64::from(row) / f64::from(LEGEND_HEIGHT));
            canvas.fill_rectangle(corner + Point::new(0, row), (18, 1), colour);
        }
        let (low, high) = (f64::from(low), f64::from(high));
        let step = round_down_to_step((high - low) / 4.0);
        let decimals = (-step.log10() - 1e-6).ceil().max(0.0) as usize;
        for tick in (low / step - 1e-4).ceil() as i64..=(high / step + 1e-4).floor() as i64 {
            let value = tick as f64 * step;
            let row = ((high - value) / (high - low) * f64::from(LEGEND_HEIGHT)).round() as i32;
            canvas.fill_rectangle(corner + Point::new(18, row), (5, 1), FOREGROUND_COLOUR);
            let label = format!("{} {}", format_number(value as f32, decimals), self.options.result.unit);
            canvas.draw_text(&label, corner + Point::new(27, row), FONT, FOREGROUND_COLOUR);
        }
        let has_gaps = self.values.iter().flatten().any(|value| value.is_nan());
        let keys = [
            (true, "wall", FOREGROUND_COLOUR, 1),
            (!self.scene.doors.is_empty(), "door", DOOR_COLOUR, 3),
            (has_gaps, "no path", NO_PATH_COLOUR, 13),
        ];
        for ((_, label, colour, thickness), line) in keys.into_iter().filter(|key| key.0).zip(0..) {
            let start = corner + Point::new(0, LEGEND_HEIGHT + 34 + 22 * line);
            canvas.fill_rectangle(start - Point::new(0, thickness / 2), (18, thickness as u32), colour);
            canvas.draw_text(label, start + Point::new(27, 0), FONT, FOREGROUND_COLOUR);
        }
    }

    fn draw_scale_bar(&self, canvas: &mut Canvas, start: Point) {
        let pixels_per_metre = self.get_cell_size_pixels() as f64 / self.plan.cell_metres;
        let metres = round_down_to_step(200.0 / pixels_per_metre);
        let length = (metres * pixels_per_metre).round() as i32;
        canvas.fill_rectangle(start, (length as u32, 2), FOREGROUND_COLOUR);
        for end in [0, length - 1] {
            canvas.fill_rectangle(start + Point::new(end, -4), (1, 10), FOREGROUND_COLOUR);
        }
        canvas.draw_text(
            &format!("{} m", metres as f32),
            start + Point::new(length + 10, 0),
            FONT,
            FOREGROUND_COLOUR,
        );
    }
}

/// Viridis brightens evenly, so it reads with any colour blindness and in grey.
fn sample_palette(fraction: f64) -> Rgb888 {
    let colorous::Color { r, g, b } = colorous::VIRIDIS.eval_continuous(fraction.clamp(0.0, 1.0));
    Rgb888::new(r, g, b)
}

/// The largest of 1, 2, 5, 10, 20 and so on, or of their tenths, that is not over `value`.
fn round_down_to_step(value: f64) -> f64 {
    let power = 10_f64.powf(value.log10().floor());
    power * [5.0, 2.0].into_iter().find(|factor| factor * power <= value * 1.000_001).unwrap_or(1.0)
}

fn truncate_name(name: &str) -> String {
    format!("{name:.32}").replace(char::is_control, " ")
}
