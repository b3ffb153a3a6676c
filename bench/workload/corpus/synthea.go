package corpus

import "time"

// Bundle is a made-up patient's health record in FHIR: one very wide and
// sparse struct, many small nested objects, and times.
//
//easyjson:json
type Bundle struct {
	ResourceType string  `json:"resourceType"`
	Type         string  `json:"type"`
	Entry        []Entry `json:"entry"`
}

// Entry is a Resource with the request that would store it.
type Entry struct {
	FullURL  string   `json:"fullUrl"`
	Resource Resource `json:"resource"`
	Request  Request  `json:"request"`
}

// Request is an HTTP request.
type Request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
}

// Resource has the members of every kind of record. Its fields of type any
// take different shapes in different kinds.
type Resource struct {
	ResourceType              string              `json:"resourceType"`
	ID                        string              `json:"id"`
	Text                      *Narrative          `json:"text,omitempty"`
	Extension                 []Extension         `json:"extension,omitempty"`
	ClinicalStatus            *Concept            `json:"clinicalStatus,omitempty"`
	VerificationStatus        *Concept            `json:"verificationStatus,omitempty"`
	Contained                 []ContainedResource `json:"contained,omitempty"`
	Identifier                []Identifier        `json:"identifier,omitempty"`
	Active                    *bool               `json:"active,omitempty"`
	Status                    string              `json:"status,omitempty"`
	Class                     *Coding             `json:"class,omitempty"`
	Type                      any                 `json:"type,omitempty"` // a concept, or a list of them
	Name                      any                 `json:"name,omitempty"` // a string, or a list of a person's names
	Telecom                   []ContactPoint      `json:"telecom,omitempty"`
	Use                       string              `json:"use,omitempty"`
	Intent                    string              `json:"intent,omitempty"`
	Category                  []Concept           `json:"category,omitempty"`
	Code                      *Concept            `json:"code,omitempty"`
	MedicationCodeableConcept *Concept            `json:"medicationCodeableConcept,omitempty"`
	LifecycleStatus           string              `json:"lifecycleStatus,omitempty"`
	AchievementStatus         *Concept            `json:"achievementStatus,omitempty"`
	Description               *Concept            `json:"description,omitempty"`
	Subject                   *Reference          `json:"subject,omitempty"`
	VaccineCode               *Concept            `json:"vaccineCode,omitempty"`
	Patient                   *Reference          `json:"patient,omitempty"`
	Encounter                 *Reference          `json:"encounter,omitempty"`
	OnsetDateTime             *time.Time          `json:"onsetDateTime,omitempty"`
	BillablePeriod            *Period             `json:"billablePeriod,omitempty"`
	Created                   *time.Time          `json:"created,omitempty"`
	Insurer                   *Reference          `json:"insurer,omitempty"`
	Provider                  *Reference          `json:"provider,omitempty"`
	Priority                  *Concept            `json:"priority,omitempty"`
	Referral                  *Reference          `json:"referral,omitempty"`
	Claim                     *Reference          `json:"claim,omitempty"`
	Outcome                   string              `json:"outcome,omitempty"`
	AuthoredOn                *time.Time          `json:"authoredOn,omitempty"`
	Requester                 *Reference          `json:"requester,omitempty"`
	Prescription              *Reference          `json:"prescription,omitempty"`
	AbatementDateTime         *time.Time          `json:"abatementDateTime,omitempty"`
	RecordedDate              *time.Time          `json:"recordedDate,omitempty"`
	EffectiveDateTime         *time.Time          `json:"effectiveDateTime,omitempty"`
	Issued                    *time.Time          `json:"issued,omitempty"`
	ValueQuantity             *Quantity           `json:"valueQuantity,omitempty"`
	PerformedPeriod           *Period             `json:"performedPeriod,omitempty"`
	ReasonReference           []Reference         `json:"reasonReference,omitempty"`
	DosageInstruction         []Dosage            `json:"dosageInstruction,omitempty"`
	Started                   *time.Time          `json:"started,omitempty"`
	NumberOfSeries            int                 `json:"numberOfSeries,omitempty"`
	NumberOfInstances         int                 `json:"numberOfInstances,omitempty"`
	Series                    []ImageSeries       `json:"series,omitempty"`
	OccurrenceDateTime        *time.Time          `json:"occurrenceDateTime,omitempty"`
	PrimarySource             *bool               `json:"primarySource,omitempty"`
	SupportingInfo            []SupportingInfo    `json:"supportingInfo,omitempty"`
	Component                 []Component         `json:"component,omitempty"`
	ValueCodeableConcept      *Concept            `json:"valueCodeableConcept,omitempty"`
	Result                    []Reference         `json:"result,omitempty"`
	Gender                    string              `json:"gender,omitempty"`
	BirthDate                 string              `json:"birthDate,omitempty"`
	DeceasedDateTime          *time.Time          `json:"deceasedDateTime,omitempty"`
	Address                   []Address           `json:"address,omitempty"`
	MaritalStatus             *Concept            `json:"maritalStatus,omitempty"`
	MultipleBirthBoolean      *bool               `json:"multipleBirthBoolean,omitempty"`
	Communication             []Communication     `json:"communication,omitempty"`
	Participant               []Participant       `json:"participant,omitempty"`
	Period                    *Period             `json:"period,omitempty"`
	CareTeam                  []CareTeamMember    `json:"careTeam,omitempty"`
	Diagnosis                 []Diagnosis         `json:"diagnosis,omitempty"`
	ReasonCode                []Concept           `json:"reasonCode,omitempty"`
	ServiceProvider           *Reference          `json:"serviceProvider,omitempty"`
	ManagingOrganization      []Reference         `json:"managingOrganization,omitempty"`
	Addresses                 []Reference         `json:"addresses,omitempty"`
	Goal                      []Reference         `json:"goal,omitempty"`
	Activity                  []Activity          `json:"activity,omitempty"`
	Procedure                 []Procedure         `json:"procedure,omitempty"`
	Insurance                 []Insurance         `json:"insurance,omitempty"`
	Item                      []ClaimItem         `json:"item,omitempty"`
	Total                     any                 `json:"total,omitempty"` // an amount, or a list of amounts by category
	Payment                   *Payment            `json:"payment,omitempty"`
}

// ContainedResource is a referral or a coverage inside a claim.
type ContainedResource struct {
	ResourceType string      `json:"resourceType"`
	ID           string      `json:"id"`
	Status       string      `json:"status"`
	Intent       string      `json:"intent,omitempty"`
	Subject      *Reference  `json:"subject,omitempty"`
	Requester    *Reference  `json:"requester,omitempty"`
	Performer    []Reference `json:"performer,omitempty"`
	Type         *Concept    `json:"type,omitempty"`
	Beneficiary  *Reference  `json:"beneficiary,omitempty"`
	Payor        []Reference `json:"payor,omitempty"`
}

// Narrative is a summary in XHTML.
type Narrative struct {
	Status string `json:"status"`
	Div    string `json:"div"`
}

// Extension is a value that FHIR itself has no member for.
type Extension struct {
	URL          string      `json:"url"`
	Extension    []Extension `json:"extension,omitempty"`
	ValueCoding  *Coding     `json:"valueCoding,omitempty"`
	ValueString  string      `json:"valueString,omitempty"`
	ValueCode    string      `json:"valueCode,omitempty"`
	ValueAddress *Address    `json:"valueAddress,omitempty"`
	ValueDecimal *float64    `json:"valueDecimal,omitempty"`
}

// Concept is an idea, as codes or in words.
type Concept struct {
	Coding []Coding `json:"coding,omitempty"`
	Text   string   `json:"text,omitempty"`
}

// Coding is a code from a vocabulary.
type Coding struct {
	System  string `json:"system"`
	Code    string `json:"code"`
	Display string `json:"display,omitempty"`
}

// Reference points to another Resource.
type Reference struct {
	Reference string `json:"reference,omitempty"`
	Display   string `json:"display,omitempty"`
}

// Identifier is a number that someone issued.
type Identifier struct {
	Type   *Concept `json:"type,omitempty"`
	Use    string   `json:"use,omitempty"`
	System string   `json:"system"`
	Value  string   `json:"value"`
}

// ContactPoint is a telephone number or an email address.
type ContactPoint struct {
	System string `json:"system"`
	Value  string `json:"value"`
	Use    string `json:"use,omitempty"`
}

// Address is a postal address.
type Address struct {
	Extension  []Extension `json:"extension,omitempty"`
	Line       []string    `json:"line,omitempty"`
	City       string      `json:"city"`
	State      string      `json:"state"`
	PostalCode string      `json:"postalCode,omitempty"`
	Country    string      `json:"country"`
}

// Period is a span of time, which may still be open.
type Period struct {
	Start time.Time  `json:"start"`
	End   *time.Time `json:"end,omitempty"`
}

// Quantity is a measured amount.
type Quantity struct {
	Value  float64 `json:"value"`
	Unit   string  `json:"unit,omitempty"`
	System string  `json:"system,omitempty"`
	Code   string  `json:"code,omitempty"`
}

// Money is an amount in a currency.
type Money struct {
	Value    float64 `json:"value"`
	Currency string  `json:"currency"`
}

// Component is one reading of an observation.
type Component struct {
	Code          Concept  `json:"code"`
	ValueQuantity Quantity `json:"valueQuantity"`
}

// Communication is a language that a patient speaks.
type Communication struct {
	Language Concept `json:"language"`
}

// Participant is someone who takes part in an encounter or a care team.
type Participant struct {
	Individual *Reference `json:"individual,omitempty"`
	Role       []Concept  `json:"role,omitempty"`
	Member     *Reference `json:"member,omitempty"`
}

// CareTeamMember is a provider on a claim, or a team on a care plan.
type CareTeamMember struct {
	Sequence  int        `json:"sequence,omitempty"`
	Provider  *Reference `json:"provider,omitempty"`
	Role      *Concept   `json:"role,omitempty"`
	Reference string     `json:"reference,omitempty"`
}

// Activity is a step of a care plan.
type Activity struct {
	Detail ActivityDetail `json:"detail"`
}

// ActivityDetail says what is to be done, and where.
type ActivityDetail struct {
	Code     Concept   `json:"code"`
	Status   string    `json:"status"`
	Location Reference `json:"location"`
}

// Dosage says how to take a medicine.
type Dosage struct {
	Sequence        int     `json:"sequence"`
	Timing          *Timing `json:"timing,omitempty"`
	AsNeededBoolean bool    `json:"asNeededBoolean"`
	DoseAndRate     []Dose  `json:"doseAndRate,omitempty"`
}

// Timing is a schedule.
type Timing struct {
	Repeat Repeat `json:"repeat"`
}

// Repeat is how often something happens.
type Repeat struct {
	Frequency  int     `json:"frequency"`
	Period     float64 `json:"period"`
	PeriodUnit string  `json:"periodUnit"`
}

// Dose is how much to take.
type Dose struct {
	Type         Concept  `json:"type"`
	DoseQuantity Quantity `json:"doseQuantity"`
}

// ImageSeries is the images of one scan.
type ImageSeries struct {
	UID               string    `json:"uid"`
	Number            int       `json:"number"`
	Modality          Coding    `json:"modality"`
	NumberOfInstances int       `json:"numberOfInstances"`
	BodySite          Coding    `json:"bodySite"`
	Started           time.Time `json:"started"`
	Instance          []Image   `json:"instance"`
}

// Image is one image of a scan.
type Image struct {
	UID      string `json:"uid"`
	SOPClass Coding `json:"sopClass"`
	Number   int    `json:"number"`
	Title    string `json:"title"`
}

// SupportingInfo is evidence for a claim.
type SupportingInfo struct {
	Sequence       int       `json:"sequence"`
	Category       Concept   `json:"category"`
	ValueReference Reference `json:"valueReference"`
}

// Diagnosis is a condition that a claim is for.
type Diagnosis struct {
	Sequence           int       `json:"sequence"`
	DiagnosisReference Reference `json:"diagnosisReference"`
	Type               []Concept `json:"type,omitempty"`
}

// Procedure is a treatment that a claim is for.
type Procedure struct {
	Sequence           int       `json:"sequence"`
	ProcedureReference Reference `json:"procedureReference"`
}

// Insurance is a policy that may pay a claim.
type Insurance struct {
	Sequence int       `json:"sequence,omitempty"`
	Focal    bool      `json:"focal"`
	Coverage Reference `json:"coverage"`
}

// ClaimItem is a line of a claim.
type ClaimItem struct {
	Sequence                int            `json:"sequence"`
	DiagnosisSequence       []int          `json:"diagnosisSequence,omitempty"`
	ProcedureSequence       []int          `json:"procedureSequence,omitempty"`
	InformationSequence     []int          `json:"informationSequence,omitempty"`
	Category                *Concept       `json:"category,omitempty"`
	ProductOrService        Concept        `json:"productOrService"`
	ServicedPeriod          *Period        `json:"servicedPeriod,omitempty"`
	LocationCodeableConcept *Concept       `json:"locationCodeableConcept,omitempty"`
	Encounter               []Reference    `json:"encounter,omitempty"`
	Net                     *Money         `json:"net,omitempty"`
	Adjudication            []Adjudication `json:"adjudication,omitempty"`
}

// Adjudication is an insurer's decision on a ClaimItem.
type Adjudication struct {
	Category Concept `json:"category"`
	Amount   *Money  `json:"amount,omitempty"`
}

// Payment is what an insurer paid.
type Payment struct {
	Amount Money `json:"amount"`
}
