use std::fs;
use std::path::Path;
use std::sync::Arc;

use xpvet_model::{Found, Project, Settings};
use xpvet_render::Job;

pub(crate) fn testdata(path: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata/render").join(path);
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

/// A project with a Shop in `xr.yaml`, and a Composition for it whose `spec` goes on from line 6.
pub(crate) fn project(shop_spec: &str, composition_spec: &str) -> Project {
    let shop = format!("apiVersion: example.org/v1\nkind: Shop\nmetadata: {{name: corner}}\nspec: {shop_spec}\n");
    let head = "apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nmetadata: {name: shop}\nspec:\n";
    let type_ref = "compositeTypeRef: {apiVersion: example.org/v1, kind: Shop}";
    let composition = format!("{head}  {type_ref}\n{}", indented(composition_spec, 2));
    Project::new(
        vec![("xr.yaml".into(), shop), ("composition.yaml".into(), composition)],
        Settings::default(),
        Arc::default(),
    )
}

pub(crate) fn job(project: &Project) -> Job<'_> {
    let file = project.file("xr.yaml").unwrap();
    Job::new(project, Found { file, object: &file.objects[0] })
}

/// A pipeline whose one step runs this template.
pub(crate) fn template_step(template: &str) -> String {
    let step = "pipeline:\n- step: template\n  functionRef: {name: function-go-templating}\n";
    format!("{step}  input:\n    source: Inline\n    inline:\n      template: |\n{}", indented(template, 8))
}

pub(crate) fn indented(text: &str, width: usize) -> String {
    text.lines().map(|line| format!("{:width$}{line}\n", "")).collect()
}
