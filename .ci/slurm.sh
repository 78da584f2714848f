# Source this as root on Debian. It starts a one-node SLURM on loopback, which stops when the shell exits.

if ! dpkg -s slurmctld slurmd slurm-client munge > /dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq slurmctld slurmd slurm-client munge > /dev/null
fi

cluster="$(mktemp -d)"
chmod 755 "$cluster"
export SLURM_CONF="$cluster/slurm.conf" URBANLAB_TEST_CLUSTER=1
cat > "$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$cluster/munge.socket,cred_expire=10
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=2,batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=3
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8
PartitionName=debug Nodes=ALL Default=YES State=UP
PartitionName=urgent Nodes=ALL PriorityTier=2 State=UP
CONF

daemons=()
trap 'scancel --user=root || true; kill "${daemons[@]}"; wait "${daemons[@]}" || true; rm -rf "$cluster"' EXIT
mungekey -c -k "$cluster/munge.key"
munged -F --key-file "$cluster/munge.key" --socket "$cluster/munge.socket" \
  --pid-file "$cluster/munge.pid" --seed-file "$cluster/munge.seed" > "$cluster/munged.log" 2>&1 &
daemons+=($!)
for _ in {1..50}; do [[ -S "$cluster/munge.socket" ]] && break; sleep 0.2; done
slurmctld -D > "$cluster/slurmctld.log" 2>&1 &
daemons+=($!)
slurmd -D -N localhost > "$cluster/slurmd.log" 2>&1 &
daemons+=($!)

node_is_idle() { [[ "$(sinfo --noheader --partition=debug --format=%t 2> /dev/null)" == idle ]]; }
for _ in {1..60}; do node_is_idle && break; sleep 1; done
node_is_idle || { tail "$cluster"/*.log; exit 1; }
