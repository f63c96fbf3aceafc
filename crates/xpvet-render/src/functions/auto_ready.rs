//! function-auto-ready: marks the resources whose observed state is ready.

use super::{Request, Response};
use crate::failure::{Result, unsupported};
use crate::value::Value;

pub(super) fn run(request: &Request<'_, '_>, response: &mut Response) -> Result<()> {
    let input = request.input();
    let custom = input.fields().find(|(key, _)| key.starts_with("celHealthCheck"));
    for (name, desired) in response.resources.iter_mut().filter(|(_, desired)| desired.is_ready.is_none()) {
        let Some(live) = request.observed.resources.get(name) else { continue };
        if let Some((_, checks)) = custom {
            return Err(unsupported("a health check in CEL").at(checks.span()));
        }
        if is_healthy(&live.value) || live.value.condition_status("Ready") == "True" {
            desired.is_ready = Some(true);
        }
    }
    Ok(())
}

/// Kubernetes' own kinds have no `Ready` condition, or mean something else by it.
fn is_healthy(object: &Value) -> bool {
    let number = |section: &str, key: &str| object.at(&[section, key]).and_then(Value::as_f64);
    let all_are = |wanted: f64, keys: &[&str]| keys.iter().all(|key| number("status", key) == Some(wanted));
    let (replicas, status) = (number("spec", "replicas").unwrap_or(1.0), |key: &str| object.text(&["status", key]));
    let has_address = !object.items_at(&["status", "loadBalancer", "ingress"]).is_empty();
    // The first of these conditions that holds decides.
    let decided_by = |good: &[&str], bad: &[&str]| {
        let holding = object.items_at(&["status", "conditions"]).iter().filter(|it| it.text(&["status"]) == "True");
        let mut types = holding.map(|condition| condition.text(&["type"]));
        types.find(|ty| good.contains(ty) || bad.contains(ty)).is_some_and(|ty| good.contains(&ty))
    };
    match (object.api_version(), object.kind()) {
        ("v1", "ConfigMap" | "Namespace" | "Secret" | "ServiceAccount") => true,
        ("v1", "Service") => object.text(&["spec", "type"]) != "LoadBalancer" || has_address,
        ("v1", "PersistentVolumeClaim") => status("phase") == "Bound",
        ("v1", "Pod") => status("phase") == "Succeeded",
        ("networking.k8s.io/v1", "Ingress") => has_address,
        ("apps/v1", "Deployment") => {
            all_are(replicas, &["updatedReplicas", "availableReplicas"]) && decided_by(&["Available"], &[])
        }
        ("apps/v1", "StatefulSet") => {
            let [current, update] = ["currentRevision", "updateRevision"].map(|key| object.at(&["status", key]));
            all_are(replicas, &["readyReplicas", "currentReplicas"]) && current.is_some() && current == update
        }
        ("apps/v1", "DaemonSet") => number("status", "desiredNumberScheduled")
            .is_some_and(|wanted| all_are(wanted, &["numberReady", "updatedNumberScheduled", "numberAvailable"])),
        ("apps/v1", "ReplicaSet") => {
            number("status", "observedGeneration").unwrap_or(0.0) >= number("metadata", "generation").unwrap_or(0.0)
                && !decided_by(&["ReplicaFailure"], &[])
                && number("status", "availableReplicas").unwrap_or(0.0) >= replicas
        }
        ("batch/v1", "Job") => decided_by(&["Complete"], &["Failed", "Suspended"]),
        // The API server writes times in UTC, so they sort as text.
        ("batch/v1", "CronJob") => {
            let is_active = !object.items_at(&["status", "active"]).is_empty();
            let (scheduled, succeeded) = (status("lastScheduleTime"), status("lastSuccessfulTime"));
            object.is_true(&["spec", "suspend"]) || (!scheduled.is_empty() && (is_active || succeeded >= scheduled))
        }
        ("autoscaling/v2", "HorizontalPodAutoscaler") => decided_by(
            &["ScalingActive", "ScalingLimited"],
            &["FailedGetScale", "FailedUpdateScale", "FailedGetResourceMetric", "InvalidSelector"],
        ),
        _ => false,
    }
}
