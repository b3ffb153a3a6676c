package record

import (
	"math"
	"math/rand/v2"
	"reflect"

	"github.com/kiln/kiln/bench/traffic/fake"
)

// Metrics is a server's report on itself. Its forty long keys outweigh their values, and many start alike.
type Metrics struct {
	InstanceIdentifierWithinCluster        string  `json:"instance_identifier_within_cluster"`
	CollectionTimestampMilliseconds        int64   `json:"collection_timestamp_milliseconds"`
	ProcessUptimeMilliseconds              int64   `json:"process_uptime_milliseconds"`
	ProcessCPUUtilizationRatio             float64 `json:"process_cpu_utilization_ratio"`
	ProcessOpenFileDescriptors             int     `json:"process_open_file_descriptors"`
	ProcessResidentMemoryBytes             int64   `json:"process_resident_memory_bytes"`
	HeapMemoryCommittedBytes               int64   `json:"heap_memory_committed_bytes"`
	HeapMemoryUsedAfterCollectionBytes     int64   `json:"heap_memory_used_after_collection_bytes"`
	GarbageCollectionPauseSecondsTotal     float64 `json:"garbage_collection_pause_seconds_total"`
	GarbageCollectionCyclesCompleted       int     `json:"garbage_collection_cycles_completed"`
	ConnectionPoolActiveConnections        int     `json:"connection_pool_active_connections"`
	ConnectionPoolIdleConnections          int     `json:"connection_pool_idle_connections"`
	ConnectionPoolPendingAcquisitions      int     `json:"connection_pool_pending_acquisitions"`
	ConnectionPoolAcquisitionTimeoutsTotal int     `json:"connection_pool_acquisition_timeouts_total"`
	ConnectionPoolAcquisitionSecondsMax    float64 `json:"connection_pool_acquisition_seconds_max"`
	HTTPServerRequestsReceivedTotal        int64   `json:"http_server_requests_received_total"`
	HTTPServerRequestsInFlight             int     `json:"http_server_requests_in_flight"`
	HTTPServerResponsesClientErrorTotal    int     `json:"http_server_responses_client_error_total"`
	HTTPServerResponsesServerErrorTotal    int     `json:"http_server_responses_server_error_total"`
	HTTPServerRequestDurationSecondsP50    float64 `json:"http_server_request_duration_seconds_p50"`
	HTTPServerRequestDurationSecondsP95    float64 `json:"http_server_request_duration_seconds_p95"`
	HTTPServerRequestDurationSecondsP99    float64 `json:"http_server_request_duration_seconds_p99"`
	HTTPServerResponseBodyBytesTotal       int64   `json:"http_server_response_body_bytes_total"`
	CacheLookupsServedFromMemoryTotal      int64   `json:"cache_lookups_served_from_memory_total"`
	CacheLookupsPassedToOriginTotal        int64   `json:"cache_lookups_passed_to_origin_total"`
	CacheEntriesEvictedForSpaceTotal       int     `json:"cache_entries_evicted_for_space_total"`
	CacheEstimatedHitRatio                 float64 `json:"cache_estimated_hit_ratio"`
	QueueMessagesAwaitingDelivery          int     `json:"queue_messages_awaiting_delivery"`
	QueueMessagesAwaitingAcknowledgement   int     `json:"queue_messages_awaiting_acknowledgement"`
	QueueOldestMessageAgeSeconds           float64 `json:"queue_oldest_message_age_seconds"`
	QueueConsumerGroupRebalanceInProgress  bool    `json:"queue_consumer_group_rebalance_in_progress"`
	ReplicationRoleOfThisInstance          string  `json:"replication_role_of_this_instance"`
	ReplicationLagBehindPrimarySeconds     float64 `json:"replication_lag_behind_primary_seconds"`
	ReplicationStreamIsConnected           bool    `json:"replication_stream_is_connected"`
	StorageVolumeAvailableBytes            int64   `json:"storage_volume_available_bytes"`
	StorageWriteOperationsCompletedTotal   int64   `json:"storage_write_operations_completed_total"`
	StorageVolumeIsMountedReadOnly         bool    `json:"storage_volume_is_mounted_read_only"`
	DeploymentAvailabilityZoneName         string  `json:"deployment_availability_zone_name"`
	DeploymentReleaseChannelName           string  `json:"deployment_release_channel_name"`
	HealthCheckLastAttemptSucceeded        bool    `json:"health_check_last_attempt_succeeded"`
}

// NewMetrics makes up a report.
func NewMetrics(r *rand.Rand) Metrics {
	var m Metrics
	for _, field := range reflect.ValueOf(&m).Elem().Fields() {
		switch field.Kind() {
		case reflect.Bool:
			field.SetBool(r.IntN(2) == 0)
		case reflect.Int:
			field.SetInt(int64(fake.Pick(r, 0.0, 5, 50, 900) * r.ExpFloat64()))
		case reflect.Int64:
			field.SetInt(int64(fake.Pick(r, 1e5, 1e7, 1e9) * r.ExpFloat64()))
		case reflect.Float64:
			field.SetFloat(math.Round(2e3*r.ExpFloat64()) / 1e4)
		case reflect.String:
			field.SetString(fake.Phrase(r, 2, "-"))
		}
	}
	m.CollectionTimestampMilliseconds = fake.Time(r).UnixMilli()
	return m
}
