//! Measures what `docs/performance.md` reports. Every figure is of whole processes, taken in turns within one run.

mod editing;
mod growth;
mod measure;
mod packages;
mod peers;
mod repositories;

use std::path::PathBuf;

use clap::Parser;

use measure::Bench;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
type Part = fn(&Bench, &Arguments) -> Result;

/// A part is left out if its inputs are not given. Paths are absolute.
#[derive(Parser)]
struct Arguments {
    /// Run only these parts
    parts: Vec<String>,
    /// A folder of repositories
    #[arg(long, value_name = "DIR")]
    repositories: Option<PathBuf>,
    /// A folder of package streams, `NAME@VERSION.yaml.gz`
    #[arg(long, value_name = "DIR")]
    packages: Option<PathBuf>,
    /// The names of the packages of one provider family, among those
    #[arg(long, value_name = "GLOB", default_value = "provider-*aws*@v2.6.0.yaml.gz")]
    family: String,
    /// A folder of objects of that family's kinds
    #[arg(long, value_name = "DIR")]
    objects: Option<PathBuf>,
    /// A cache for `crossplane` that already holds its own image, so that it has nothing to download
    #[arg(long, value_name = "DIR")]
    crossplane_cache: Option<PathBuf>,
    /// The image that this cache holds
    #[arg(long, value_name = "IMAGE", requires = "crossplane_cache")]
    crossplane_image: Option<String>,
    /// Only parse the YAML under this folder, which is the yardstick of `check`
    #[arg(long, hide = true)]
    parse: Option<PathBuf>,
    /// Passed by Cargo
    #[arg(long, hide = true)]
    bench: bool,
}

const PARTS: [(&str, Part); 6] = [
    ("start", repositories::start),
    ("growth", growth::run),
    ("repositories", repositories::run),
    ("cache", packages::run),
    ("peers", peers::run),
    ("editing", editing::run),
];

fn main() -> Result {
    let arguments = Arguments::parse();
    if let Some(folder) = &arguments.parse {
        return repositories::parse(folder);
    }
    for (name, part) in PARTS {
        if arguments.parts.is_empty() || arguments.parts.iter().any(|wanted| wanted == name) {
            println!("\n{name}");
            part(&Bench::new()?, &arguments)?;
        }
    }
    Ok(())
}
