// Package service lists messages whose types hold what services' types hold: UUIDs, decimals,
// times, addresses, optional pointers, maps, raw JSON, and the objects of Kubernetes.
package service

import (
	corev1 "k8s.io/api/core/v1"

	w "github.com/kiln/kiln/bench/workload"
)

//go:generate go tool kiln gen

//kiln:generate
type (
	order    Order
	logEvent LogEvent
	webhook  Webhook
	pod      corev1.Pod
	session  Session
	node     corev1.Node
)

// Messages lists the sets.
var Messages = []w.Workload{
	w.Define[order, Order]("orders", w.Seeded(300, newOrder)),
	w.Define[logEvent, LogEvent]("logevents", w.Seeded(600, newLogEvent)),
	w.Define[webhook, Webhook]("webhooks", w.Seeded(300, newWebhook)),
	w.Define[pod, corev1.Pod]("pods", w.Seeded(100, newPod)),

	w.HoldOut(w.Define[session, Session]("sessions", w.Seeded(600, newSession))),
	w.HoldOut(w.Define[node, corev1.Node]("nodes", w.Seeded(100, newNode))),
}
