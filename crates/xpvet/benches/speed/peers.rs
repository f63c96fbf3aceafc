//! The same objects through xpvet, kubeconform and Crossplane's CLI, each with its schemas on disk.

use std::process::Command;
use std::thread;

use serde_json::Value as Json;

use crate::measure::{Bench, medians, summary};
use crate::packages::{crds, family, names};
use crate::{Arguments, Result};

pub(crate) fn run(bench: &Bench, arguments: &Arguments) -> Result {
    let (Some(objects), packages) = (&arguments.objects, family(arguments)?) else { return Ok(()) };
    for (number, package) in packages.iter().enumerate() {
        let mut stream = String::new();
        for crd in crds(package)? {
            stream += &format!(
                "---\n{}",
                xpvet_render::Value::from(&crd.to_json()).to_yaml().map_err(|_| "a CRD is too large")?
            );
            for version in crd.items_at(&["spec", "versions"]) {
                let schema = version.at(&["schema", "openAPIV3Schema"]).zip(names(&crd, version));
                let (schema, (group, version, kind)) = schema.ok_or("a CRD is incomplete")?;
                let mut schema = schema.to_json();
                refuse_unknown_fields(&mut schema);
                bench.write(format!("json/{group}/{}_{version}.json", kind.to_lowercase()), schema.to_string())?;
            }
        }
        bench.write(format!("crds/{number}.yaml"), stream)?;
    }

    let mut tools = vec![("xpvet check", "Checked", bench.check(objects, &packages))];
    let mut validate = bench.xpvet();
    validate.args(["validate", "--offline", "crds"]).arg(objects);
    tools.push(("xpvet validate", "Total", validate));

    let mut kubeconform = bench.command("kubeconform");
    kubeconform.args(["-summary", "-n", &thread::available_parallelism()?.to_string(), "-schema-location"]);
    kubeconform.arg("json/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json").arg(objects);
    tools.push(("kubeconform", "Summary", kubeconform));

    if let Some(cache) = &arguments.crossplane_cache {
        let mut crossplane = bench.command("crossplane");
        crossplane.args(["resource", "validate", "crds"]).arg(objects).arg("--cache-dir").arg(cache);
        crossplane.args(arguments.crossplane_image.iter().flat_map(|image| ["--crossplane-image", image]));
        tools.push(("crossplane resource validate", "Total", crossplane));
    }

    let (mut lines, mut commands) = (Vec::new(), Vec::<Command>::new());
    for (name, start, mut command) in tools {
        match summary(&mut command, start) {
            Ok(summary) => {
                lines.push((name, summary));
                commands.push(command);
            }
            Err(cause) => println!("  {name} is left out: {cause}"),
        }
    }
    let times = medians(&mut commands)?;
    for ((name, summary), time) in lines.iter().zip(&times) {
        println!("  {name}: {time:.0} ms, {:.1} times the first\n    {summary}", time / times[0]);
    }
    Ok(())
}

/// As kubeconform's own converter does.
fn refuse_unknown_fields(schema: &mut Json) {
    let Json::Object(keywords) = schema else { return };
    keywords.values_mut().for_each(refuse_unknown_fields);
    if keywords.contains_key("properties") && keywords.get("type").is_some_and(Json::is_string) {
        keywords.entry("additionalProperties").or_insert(false.into());
    }
}
