package service

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kiln/kiln/bench/traffic/fake"
)

// newPod makes up a running pod of a deployment, with the defaults that an API server fills in.
func newPod(r *rand.Rand) corev1.Pod {
	app, hash := fake.Phrase(r, 2, "-"), fake.HexID(r)[:10]
	meta := newMeta(r, app+"-"+hash+"-"+fake.HexID(r)[:5], "app.kubernetes.io/component", "app.kubernetes.io/part-of", "team")
	meta.GenerateName, meta.Namespace = app+"-"+hash+"-", fake.Word(r)
	meta.Labels["app.kubernetes.io/name"], meta.Labels["pod-template-hash"] = app, hash
	meta.OwnerReferences = []metav1.OwnerReference{{
		APIVersion: "apps/v1", Kind: "ReplicaSet", Name: app + "-" + hash, UID: newUID(r), Controller: new(true), BlockOwnerDeletion: new(true),
	}}
	started, ip := meta.CreationTimestamp, newIP(r).String()

	p := corev1.Pod{
		TypeMeta:   metav1.TypeMeta{Kind: "Pod", APIVersion: "v1"},
		ObjectMeta: meta,
		Spec: corev1.PodSpec{
			Volumes: []corev1.Volume{{Name: "config", VolumeSource: corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{
				LocalObjectReference: corev1.LocalObjectReference{Name: app}, DefaultMode: new(int32(0o644)),
			}}}},
			Containers:                    fake.Several(fake.Pick(r, 1, 1, 1, 2, 3), func() corev1.Container { return newContainer(r) }),
			RestartPolicy:                 corev1.RestartPolicyAlways,
			TerminationGracePeriodSeconds: new(int64(30)),
			DNSPolicy:                     corev1.DNSClusterFirst,
			NodeSelector:                  newLabels(r, "pool"),
			ServiceAccountName:            app,
			NodeName:                      "node-" + fake.HexID(r)[:8],
			SecurityContext:               &corev1.PodSecurityContext{RunAsUser: fake.Maybe(r, 2, int64(65532))},
			SchedulerName:                 corev1.DefaultSchedulerName,
			Priority:                      new(int32(0)),
			EnableServiceLinks:            new(true),
		},
		Status: corev1.PodStatus{
			Phase: corev1.PodRunning, HostIP: newIP(r).String(), PodIP: ip, PodIPs: []corev1.PodIP{{IP: ip}},
			StartTime: &started, QOSClass: corev1.PodQOSBurstable,
		},
	}
	for _, taint := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		p.Spec.Tolerations = append(p.Spec.Tolerations, corev1.Toleration{
			Key: taint, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(300)),
		})
	}
	for _, kind := range []corev1.PodConditionType{corev1.PodInitialized, corev1.PodReady, corev1.ContainersReady, corev1.PodScheduled} {
		p.Status.Conditions = append(p.Status.Conditions, corev1.PodCondition{Type: kind, Status: corev1.ConditionTrue, LastTransitionTime: started})
	}
	for _, c := range p.Spec.Containers {
		p.Status.ContainerStatuses = append(p.Status.ContainerStatuses, corev1.ContainerStatus{
			Name:  c.Name,
			State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: started}},
			Ready: true, Started: new(true), RestartCount: fake.Pick[int32](r, 0, 0, 0, 1, 14),
			Image: c.Image, ImageID: c.Image + "@sha256:" + newDigest(r), ContainerID: "containerd://" + newDigest(r),
		})
	}
	return p
}

func newContainer(r *rand.Rand) corev1.Container {
	variable := func() corev1.EnvVar {
		v := corev1.EnvVar{Name: strings.ToUpper(fake.Phrase(r, 3, "_"))}
		if r.IntN(4) > 0 {
			v.Value = fake.Pick(r, "true", strconv.Itoa(r.IntN(1000)), fake.Word(r), fake.URL(r))
			return v
		}
		secret := corev1.LocalObjectReference{Name: fake.Phrase(r, 2, "-")}
		v.ValueFrom = &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: secret, Key: fake.Word(r)}}
		return v
	}
	probe := corev1.Probe{
		ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{
			Path: "/healthz", Port: fake.Pick(r, intstr.FromInt32(8080), intstr.FromString("http")), Scheme: corev1.URISchemeHTTP,
		}},
		TimeoutSeconds: 1, PeriodSeconds: 10, SuccessThreshold: 1, FailureThreshold: 3,
	}
	return corev1.Container{
		Name:  fake.Word(r),
		Image: newImage(r),
		Args:  fake.Several(r.IntN(4), func() string { return "--" + fake.Phrase(r, 2, "-") + "=" + fake.Word(r) }),
		Ports: []corev1.ContainerPort{{Name: "http", ContainerPort: 8080, Protocol: corev1.ProtocolTCP}},
		Env:   fake.Several(r.IntN(8), variable),
		Resources: corev1.ResourceRequirements{
			Limits:   corev1.ResourceList{corev1.ResourceMemory: newQuantity(r, "512Mi", "1Gi", "4Gi")},
			Requests: corev1.ResourceList{corev1.ResourceCPU: newQuantity(r, "50m", "250m", "2"), corev1.ResourceMemory: newQuantity(r, "64Mi", "256Mi")},
		},
		VolumeMounts:             []corev1.VolumeMount{{Name: "config", ReadOnly: true, MountPath: "/etc/" + fake.Word(r)}},
		LivenessProbe:            fake.Maybe(r, 2, probe),
		ReadinessProbe:           fake.Maybe(r, 2, probe),
		TerminationMessagePath:   corev1.TerminationMessagePathDefault,
		TerminationMessagePolicy: corev1.TerminationMessageReadFile,
		ImagePullPolicy:          corev1.PullIfNotPresent,
	}
}

// newNode makes up a healthy node.
func newNode(r *rand.Rand) corev1.Node {
	name := "node-" + fake.HexID(r)[:8]
	resources := func() corev1.ResourceList {
		return corev1.ResourceList{
			corev1.ResourceCPU:              newQuantity(r, "4", "7910m", "16"),
			corev1.ResourceMemory:           resource.MustParse(fmt.Sprint(8e6+r.IntN(6e7), "Ki")),
			corev1.ResourceEphemeralStorage: resource.MustParse(fmt.Sprint(5e7+r.IntN(2e8), "Ki")),
			corev1.ResourcePods:             newQuantity(r, "58", "110"),
		}
	}
	image := func() corev1.ContainerImage {
		tagged := newImage(r)
		return corev1.ContainerImage{Names: []string{tagged + "@sha256:" + newDigest(r), tagged}, SizeBytes: r.Int64N(9e8)}
	}
	n := corev1.Node{
		TypeMeta:   metav1.TypeMeta{Kind: "Node", APIVersion: "v1"},
		ObjectMeta: newMeta(r, name, corev1.LabelTopologyZone, corev1.LabelTopologyRegion, corev1.LabelInstanceTypeStable, "pool"),
		Spec:       corev1.NodeSpec{PodCIDR: fmt.Sprintf("10.244.%d.0/24", r.IntN(256)), ProviderID: "cloud://" + fake.HexID(r)},
		Status: corev1.NodeStatus{
			Capacity:        resources(),
			Allocatable:     resources(),
			Addresses:       []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: newIP(r).String()}, {Type: corev1.NodeHostName, Address: name}},
			DaemonEndpoints: corev1.NodeDaemonEndpoints{KubeletEndpoint: corev1.DaemonEndpoint{Port: 10250}},
			NodeInfo: corev1.NodeSystemInfo{
				MachineID: newDigest(r)[:32], SystemUUID: string(newUID(r)), BootID: string(newUID(r)),
				KernelVersion: fmt.Sprint("6.1.", r.IntN(150)), OSImage: "Debian GNU/Linux 12 (bookworm)",
				ContainerRuntimeVersion: "containerd://2.1.4", KubeletVersion: fmt.Sprint("v1.35.", r.IntN(6)),
				OperatingSystem: "linux", Architecture: fake.Pick(r, "amd64", "arm64"),
			},
			Images: fake.Several(2+r.IntN(12), image),
		},
	}
	n.Labels[corev1.LabelHostname], n.Labels[corev1.LabelOSStable] = name, "linux"
	for _, kind := range []corev1.NodeConditionType{corev1.NodeMemoryPressure, corev1.NodeDiskPressure, corev1.NodePIDPressure} {
		n.Status.Conditions = append(n.Status.Conditions, corev1.NodeCondition{
			Type: kind, Status: corev1.ConditionFalse, LastHeartbeatTime: metav1.NewTime(fake.Time(r)), LastTransitionTime: n.CreationTimestamp,
			Reason: "KubeletHasNo" + string(kind), Message: "kubelet has no " + strings.ToLower(string(kind)),
		})
	}
	return n
}

// newMeta gives an object about half of the labels.
func newMeta(r *rand.Rand, name string, labels ...string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name:              name,
		UID:               newUID(r),
		ResourceVersion:   strconv.Itoa(r.IntN(1e9)),
		CreationTimestamp: metav1.NewTime(fake.Time(r)),
		Labels:            newLabels(r, labels...),
		Annotations:       newLabels(r, "example.com/owner", "example.com/cost-centre", "example.com/rollout-group"),
	}
}

func newUID(r *rand.Rand) types.UID { return types.UID(newUUID(r).String()) }

func newImage(r *rand.Rand) string {
	return fmt.Sprintf("registry.example.com/%s:v1.%d.%d", fake.Phrase(r, 2, "/"), r.IntN(40), r.IntN(10))
}

func newDigest(r *rand.Rand) string {
	return strings.Join(fake.Several(4, func() string { return fake.HexID(r) }), "")
}

func newQuantity(r *rand.Rand, choices ...string) resource.Quantity {
	return resource.MustParse(fake.Pick(r, choices...))
}
