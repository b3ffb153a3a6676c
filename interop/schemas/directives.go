//go:build !go1.27

package schemas

import (
	"time"

	"github.com/google/go-github/v93/github"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// These say what some of those projects' methods write and read, as their users would.
type (
	//kiln:schema string | number | null
	Quantity = resource.Quantity
	//kiln:schema int32 | string | null
	IntOrString = intstr.IntOrString
	//kiln:schema time.Time | null
	Time = metav1.Time
	//kiln:schema time.Time | integer | null
	Timestamp = github.Timestamp
)

var _ time.Time // for the directives
