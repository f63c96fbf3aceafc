//! One part of a project made ten times as large.

use std::fs;

use crate::measure::{Bench, medians, testdata};
use crate::{Arguments, Result};

struct Growing {
    title: &'static str,
    count: usize,
    /// The comment in `testdata/sample` that the text replaces. Without one, each repeat is a file.
    marker: Option<&'static str>,
    /// With `NUMBER` for that of the repeat.
    text: &'static str,
}

const GROWING: [Growing; 4] = [
    Growing {
        title: "resources of one Composition",
        count: 500,
        marker: Some("# <resource>"),
        text: "\
- name: replica-NUMBER
  base:
    apiVersion: rds.aws.upbound.io/v1beta1
    kind: Instance
    spec: {forProvider: {engine: postgres}}
  patches:
    - {type: PatchSet, patchSetName: placement}
    - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.address, toFieldPath: status.address}
",
    },
    Growing {
        title: "documents of one template",
        count: 500,
        marker: Some("# <template>"),
        text: "\
{{- $parameters_NUMBER := .observed.composite.resource.spec.parameters }}
{{- if $parameters_NUMBER.public }}
---
apiVersion: rds.aws.upbound.io/v1beta1
kind: Instance
metadata:
  annotations:
    {{ setResourceNameAnnotation \"copy-NUMBER\" }}
spec:
  forProvider:
    engine: postgres
    region: {{ $parameters_NUMBER.region }}
{{- end }}
",
    },
    Growing {
        title: "fields of one XRD",
        count: 1000,
        marker: Some("# <property>"),
        text: "\
poolNUMBER:
  type: object
  required: [name]
  properties:
    name: {type: string, maxLength: 63}
    size: {type: integer, minimum: 1, default: 3}
",
    },
    Growing {
        title: "claims of one kind",
        count: 1000,
        marker: None,
        text: "\
apiVersion: platform.example.org/v1alpha1
kind: Database
metadata: {name: orders-NUMBER, namespace: shop}
spec:
  parameters: {region: eu-west-1, storageGB: 20}
",
    },
];

pub(crate) fn run(bench: &Bench, _: &Arguments) -> Result {
    for growing in &GROWING {
        let (small, large) = (growing.count, growing.count * 10);
        let check = |count| -> Result<_> {
            let folder = format!("{count} {}", growing.title);
            write_sample(bench, &folder, growing, count)?;
            Ok(bench.check(&bench.path(folder), None))
        };
        let times = medians(&mut [check(small)?, check(large)?])?;
        let (title, ratio) = (growing.title, times[1] / times[0]);
        println!("  {large} {title}: {:.0} ms, {ratio:.1} times {small} ({:.0} ms)", times[1], times[0]);
    }
    Ok(())
}

fn write_sample(bench: &Bench, folder: &str, growing: &Growing, count: usize) -> Result {
    let read = |name: &str| fs::read_to_string(testdata("sample").join(name));
    let repeats = (0..count).map(|number| growing.text.replace("NUMBER", &number.to_string()));
    let inserted: String = repeats.clone().collect();
    for name in ["xrd.yaml", "composition.yaml", "packages.yaml", "templating.yaml", "crds.yaml"] {
        let text = splice(&read(name)?, "# <step>", &read("steps.yaml")?);
        let grown = growing.marker.map(|marker| splice(&text, marker, &inserted));
        bench.write(format!("{folder}/{name}"), grown.unwrap_or(text))?;
    }
    let mut files = repeats.enumerate().filter(|_| growing.marker.is_none());
    files.try_for_each(|(number, text)| bench.write(format!("{folder}/claims/{number}.yaml"), text))
}

fn splice(text: &str, marker: &str, lines: &str) -> String {
    let replace = |line: &str| match line.trim_end().strip_suffix(marker) {
        Some(indent) => textwrap::indent(lines, indent),
        None => line.to_owned(),
    };
    text.split_inclusive('\n').map(replace).collect()
}
