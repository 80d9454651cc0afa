//! `sono check-bank`: reports which of Sonotrace's parameters each event has, lacks, or defines incorrectly.

#[allow(unsafe_code)]
mod system;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use sonotrace::bank_inspection::{ParameterCheck, ParameterStatus};

use system::NoSoundSystem;

#[derive(clap::Args)]
pub struct Args {
    /// Bank files, or directories that contain them. Include the strings bank to list events by path
    #[arg(required = true)]
    banks: Vec<PathBuf>,
    /// Your FMOD Studio library, such as fmodstudio.dll, with the Core library in the same directory
    #[arg(long, value_name = "FILE")]
    library: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// The parameters of one event, or the global parameters, grouped by status.
#[derive(Default, Serialize)]
struct ParameterReport {
    #[serde(rename = "has")]
    valid: Vec<&'static str>,
    #[serde(rename = "lacks")]
    missing: Vec<&'static str>,
    #[serde(rename = "wrong")]
    invalid: Vec<ParameterMismatch>,
}

#[derive(Serialize)]
struct ParameterMismatch {
    name: &'static str,
    problem: String,
}

#[derive(Serialize)]
struct EventRow {
    path: String,
    is_3d: bool,
    #[serde(flatten)]
    parameters: ParameterReport,
}

#[derive(Serialize)]
struct Report {
    events: Vec<EventRow>,
    globals: ParameterReport,
}

fn group_by_status(checks: Vec<ParameterCheck>) -> ParameterReport {
    let mut report = ParameterReport::default();
    for ParameterCheck { name, status } in checks {
        match status {
            ParameterStatus::Valid => report.valid.push(name),
            ParameterStatus::Missing => report.missing.push(name),
            ParameterStatus::Invalid(problem) => report.invalid.push(ParameterMismatch { name, problem }),
        }
    }
    report
}

/// Replaces each directory in `paths` with the bank files in it.
fn list_bank_files(paths: &[PathBuf]) -> Result<BTreeSet<PathBuf>> {
    let mut files = BTreeSet::new();
    for path in paths {
        if !path.is_dir() {
            files.insert(path.clone());
            continue;
        }
        let entries = path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut banks: Vec<PathBuf> = entries.with_context(|| format!("cannot read {}", path.display()))?;
        banks.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bank")));
        ensure!(!banks.is_empty(), "{} contains no .bank file", path.display());
        files.extend(banks);
    }
    Ok(files)
}

fn create_report(args: &Args) -> Result<Report> {
    let files = list_bank_files(&args.banks)?;
    let system = NoSoundSystem::new(&args.library)
        .with_context(|| format!("cannot start FMOD from {}", args.library.display()))?;
    for file in files {
        system.load_bank(&file).with_context(|| format!("cannot load {}", file.display()))?;
    }
    let banks = system.inspect_banks()?;
    let events = banks.events.into_iter().map(|event| EventRow {
        path: event.path,
        is_3d: event.is_3d,
        parameters: group_by_status(event.parameters),
    });
    Ok(Report { events: events.collect(), globals: group_by_status(banks.global_parameters) })
}

fn print_parameters(output: &mut impl Write, title: &str, report: &ParameterReport) -> io::Result<()> {
    writeln!(output, "{}", title.replace(char::is_control, " "))?;
    if report.valid.is_empty() && report.invalid.is_empty() {
        return writeln!(output, "  lacks  all");
    }
    for (label, names) in [("has  ", &report.valid), ("lacks", &report.missing)] {
        if !names.is_empty() {
            writeln!(output, "  {label}  {}", names.join(", "))?;
        }
    }
    (report.invalid.iter())
        .try_for_each(|ParameterMismatch { name, problem }| writeln!(output, "  WRONG  {name} {problem}"))
}

fn print_report(output: &mut impl Write, report: &Report) -> io::Result<()> {
    for EventRow { path, is_3d, parameters } in &report.events {
        let suffix = if *is_3d { "" } else { " (2D: not bound automatically)" };
        print_parameters(output, &format!("{path}{suffix}"), parameters)?;
    }
    print_parameters(output, "Global parameters", &report.globals)?;
    let events_3d = report.events.iter().filter(|event| event.is_3d);
    let prepared_count = events_3d.clone().filter(|event| !event.parameters.valid.is_empty()).count();
    writeln!(
        output,
        "\n{prepared_count} of {} 3D events have at least one of the parameters.",
        events_3d.count()
    )
}

pub fn run(args: &Args) -> Result<()> {
    let report = create_report(args)?;
    let mut output = io::BufWriter::new(io::stdout().lock());
    if args.json {
        writeln!(output, "{}", serde_json::to_string_pretty(&report)?)?;
    } else {
        print_report(&mut output, &report)?;
    }
    output.flush()?;
    let parameter_reports = report.events.iter().map(|event| &event.parameters).chain([&report.globals]);
    let invalid_count: usize = parameter_reports.map(|parameters| parameters.invalid.len()).sum();
    ensure!(invalid_count == 0, "invalid parameters: {invalid_count}");
    Ok(())
}
