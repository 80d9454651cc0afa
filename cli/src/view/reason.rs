//! Summarises a pair's result in one sentence.

use sonotrace::Explanation;
use sonotrace::data::*;

use super::blocked_path::BlockedPath;
use super::geometry::Endpoint;
use super::names::{Names, Sentence};
use crate::table::format_number;

/// With more walls than this, only the one with the greatest loss is named. It also limits the doors that are named.
const MAX_NAMED_COUNT: usize = 3;
/// The limit of `SonoPropagation::wall_loss_db`. It applies before `loss_scale`.
const MAX_WALL_LOSS_DB: f32 = 120.0;
const MID_BAND: usize = 1;

/// Returns text such as "shut door, 24 dB; path of 14 m with 2 bends". Decibels are those of the mid band.
pub fn describe_reason(
    emitter: &Endpoint<SonoEmitter>,
    explanation: &Explanation,
    blocked_path: Option<&BlockedPath>,
    loss_scale: f32,
    names: &Names,
) -> Sentence {
    let Explanation { summary: SonoExplanation { propagation, .. }, lines: rays, walls, path, .. } =
        explanation;
    let mut sentence = Sentence::default();
    if propagation.status != SONO_STATUS_READY {
        sentence.push_text(match propagation.status {
            SONO_STATUS_CULLED if emitter.is_stopped => "stopped",
            SONO_STATUS_CULLED => "culled: out of range",
            _ => "not traced yet",
        });
        return sentence;
    }
    if emitter.is_stopped {
        sentence.push_text("stopped; ");
    }
    let Some(blocked_ray) = rays.iter().find(|ray| ray.blocked) else {
        sentence.push_text(format!("line of sight, {} m away", format_number(propagation.distance, 1)));
        return sentence;
    };
    let blocked_ray_count = rays.iter().filter(|ray| ray.blocked).count();
    let occlusion = format!("{blocked_ray_count} of {} occlusion rays blocked", rays.len());
    if walls.is_empty() {
        names.push_geometry(sentence.push_text("line of sight past "), blocked_ray.user_id);
        sentence.push_text(format!(", {occlusion}"));
        return sentence;
    }

    push_walls(&mut sentence, walls, loss_scale, names);
    if blocked_ray_count < rays.len() {
        sentence.push_text(format!("; {occlusion}"));
    }
    sentence.push_text(match path.len().saturating_sub(2) {
        0 if !emitter.settings.calculate_obstruction => "; calculate_obstruction is off".into(),
        0 => "; no path found".into(),
        bend_count => {
            let noun = if bend_count == 1 { "bend" } else { "bends" };
            format!("; path of {} with {bend_count} {noun}", format_length(propagation.path_length))
        }
    });
    let is_named =
        |user_id| walls.len() <= MAX_NAMED_COUNT && walls.iter().any(|wall| wall.user_id == user_id);
    // A user ID of 0 identifies nothing, so a door with it is only known to be named if the path is the direct one.
    let adds_information = |path: &&BlockedPath| {
        path.vertices.len() > 2 && path.doors.iter().any(|door| door.user_id == 0 || !is_named(door.user_id))
    };
    if let Some(blocked_path) = blocked_path.filter(adds_information) {
        push_blocked_path(&mut sentence, blocked_path, names);
    }
    sentence
}

/// Names the walls, with the loss that the gain includes: their sum, capped, times `loss_scale`.
fn push_walls(sentence: &mut Sentence, walls: &[SonoWall], loss_scale: f32, names: &Names) {
    let get_loss_db = |wall: &SonoWall| wall.loss_db[MID_BAND];
    let format_scaled = |loss_db: f32| format!("{} dB", format_number(loss_db * loss_scale, 0));
    let total_db = walls.iter().map(get_loss_db).sum::<f32>().min(MAX_WALL_LOSS_DB);
    let is_capped = total_db == MAX_WALL_LOSS_DB;
    if walls.len() > MAX_NAMED_COUNT {
        sentence.push_text(format!("{} walls, chiefly ", walls.len()));
        if let Some(wall) = walls.iter().max_by(|a, b| get_loss_db(a).total_cmp(&get_loss_db(b))) {
            names.push_geometry(sentence, wall.user_id);
        }
        sentence.push_text(format!(", {} in total", format_scaled(total_db)));
    } else if is_capped {
        push_name_list(sentence, &walls.iter().map(|wall| wall.user_id).collect::<Vec<_>>(), names);
        sentence.push_text(format!(", {}", format_scaled(total_db)));
    } else {
        for (index, wall) in walls.iter().enumerate() {
            names.push_geometry(sentence.push_text(if index > 0 { "; " } else { "" }), wall.user_id);
            sentence.push_text(format!(", {}", format_scaled(get_loss_db(wall))));
        }
    }
    let unscaled_db = format_number(total_db, 0);
    sentence.push_text(match (is_capped, loss_scale != 1.0) {
        (false, false) => String::new(),
        (true, false) => " (the cap)".into(),
        (false, true) => format!(" ({unscaled_db} dB × loss_scale {loss_scale})"),
        (true, true) => format!(" (the cap of {unscaled_db} dB × loss_scale {loss_scale})"),
    });
}

fn push_blocked_path(sentence: &mut Sentence, path: &BlockedPath, names: &Names) {
    let user_ids: Vec<u64> = path.doors.iter().map(|door| door.user_id).collect();
    push_name_list(sentence.push_text("; "), &user_ids, names);
    let verb = if user_ids.len() == 1 { "blocks" } else { "block" };
    sentence.push_text(format!(" {verb} a path of {}", format_length(path.length_metres as f32)));
}

/// Appends "a", "a and b", "a, b and c" or "a, b, c and 2 more".
fn push_name_list(sentence: &mut Sentence, user_ids: &[u64], names: &Names) {
    for (index, &user_id) in user_ids.iter().take(MAX_NAMED_COUNT).enumerate() {
        if index > 0 {
            sentence.push_text(if index + 1 == user_ids.len() { " and " } else { ", " });
        }
        names.push_geometry(sentence, user_id);
    }
    if user_ids.len() > MAX_NAMED_COUNT {
        sentence.push_text(format!(" and {} more", user_ids.len() - MAX_NAMED_COUNT));
    }
}

fn format_length(metres: f32) -> String {
    format!("{} m", format_number(metres, usize::from(metres < 9.95)))
}
