//! The Slurm recipe, on a one-node cluster that the test starts on loopback in a folder of its own.

mod common;

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use common::{Bench, JUDGE, Ran, have, repository};

struct Cluster {
    folder: Bench,
    daemons: Vec<Child>,
}

impl Cluster {
    fn start() -> Self {
        let mut cluster = Self {
            folder: Bench::new(),
            daemons: Vec::new(),
        };
        let at = cluster.folder.path("").display().to_string();
        let first_line = |program: &str, flag: &str| {
            Ran::from(Command::new(program).arg(flag).output().unwrap())
                .stdout
                .trim()
                .to_owned()
        };
        let (user, host) = (first_line("id", "-un"), first_line("hostname", "-s"));
        let ports = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [controller, node] = ports.map(|listener| listener.local_addr().unwrap().port());
        let settings = format!(
            "ClusterName=test\nSlurmctldHost={host}(127.0.0.1)\nSlurmctldPort={controller}\nSlurmdPort={node}\n\
             CommunicationParameters=NoInAddrAny,NoCtldInAddrAny\nSlurmUser={user}\nSlurmdUser={user}\n\
             AuthType=auth/munge\nAuthInfo=socket={at}munge\nStateSaveLocation={at}state\nSlurmdSpoolDir={at}spool\n\
             SlurmctldPidFile={at}controller.pid\nSlurmdPidFile={at}node.pid\nSlurmctldLogFile={at}controller.log\n\
             SlurmdLogFile={at}node.log\nProctrackType=proctrack/linuxproc\nTaskPlugin=task/none\nMpiDefault=none\n\
             JobAcctGatherType=jobacct_gather/none\nSelectType=select/cons_tres\nSelectTypeParameters=CR_CPU\n\
             SlurmdParameters=config_overrides\nSchedulerParameters=batch_sched_delay=0,sched_interval=1\n\
             ReturnToService=2\nMailProg=/bin/true\nNodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=3\n\
             PartitionName=all Nodes=node Default=YES MaxTime=5\n"
        );
        cluster.folder.write("slurm.conf", settings);
        let key = cluster.folder.write("key", at.repeat(4));
        std::fs::set_permissions(key, std::fs::Permissions::from_mode(0o600)).unwrap();
        let files = [
            "socket=munge",
            "key-file=key",
            "pid-file=munge.pid",
            "seed-file=seed",
            "log-file=munge.log",
        ];
        let files = files.map(|option| format!("--{}", option.replace('=', &format!("={at}"))));
        cluster.spawn(
            "munged",
            ["--foreground", "--force"]
                .into_iter()
                .chain(files.iter().map(String::as_str)),
        );
        cluster.wait_until("munged listens", |cluster| {
            cluster.folder.path("munge").exists()
        });
        cluster.spawn("slurmctld", ["-D"]);
        cluster.spawn("slurmd", ["-D", "-N", "node"]);
        cluster.wait_until("the node is idle", |cluster| {
            cluster.ask("sinfo", &["-h", "-o", "%t"]) == "idle"
        });
        cluster
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env("SLURM_CONF", self.folder.path("slurm.conf"))
            .current_dir(self.folder.path(""));
        command
    }

    fn spawn<'a>(&mut self, daemon: &str, args: impl IntoIterator<Item = &'a str>) {
        let child = self
            .command(daemon)
            .args(args)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        self.daemons.push(child);
    }

    fn ask(&self, program: &str, args: &[&str]) -> String {
        Ran::from(self.command(program).args(args).output().unwrap())
            .stdout
            .trim()
            .to_owned()
    }

    fn wait_until(&self, what: &str, is_so: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !is_so(self) {
            let logs = || {
                ["controller.log", "node.log"]
                    .map(|log| std::fs::read_to_string(self.folder.path(log)))
            };
            assert!(
                started.elapsed() < Duration::from_secs(180),
                "waited in vain until {what}: {:#?}",
                logs()
            );
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// Runs the recipe for `tasks`, and returns the id of the array job.
    fn submit(&self, bench: &Bench, tasks: &str) -> String {
        let mut recipe = self.command(repository("recipes/slurm-grade"));
        recipe
            .args(["3", "class"])
            .current_dir(bench.path(""))
            .env("JUDGE_CACHE_DIR", bench.cache());
        let said = Ran::from(
            recipe
                .envs([("JUDGE", JUDGE), ("CPUS", "1"), ("TASKS", tasks)])
                .output()
                .unwrap(),
        )
        .exits(0);
        said.stdout.split([' ', ',']).nth(2).unwrap().to_owned()
    }

    fn drain(&self) {
        self.wait_until("the queue is empty", |cluster| {
            cluster.ask("squeue", &["-h"]).is_empty()
        });
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.ask("scancel", &["--partition", "all"]);
        for mut daemon in self.daemons.drain(..).rev() {
            daemon.kill().and_then(|()| daemon.wait()).unwrap();
        }
    }
}

#[test]
fn a_cancelled_task_is_named_and_can_be_submitted_again() {
    if !have(&["munged", "slurmctld", "slurmd", "sbatch"]) {
        return;
    }
    let bench = Bench::workspace().with_sum_problem().with_own_cache();
    let script = |pause: &str| format!("#!/bin/sh\n{pause}\nread a b\necho $((a + b))\n");
    (0..9).for_each(|student| {
        drop(bench.write(
            format!("class/s{student}/sum"),
            script(&format!("# {student}")),
        ))
    });
    // The second share is slow, so that it is still running when it is cancelled.
    let second = bench
        .judge(&[
            "grade",
            "class",
            "--shard",
            "2/3",
            "--dry-run",
            "--format",
            "json",
        ])
        .json();
    bench.write(
        format!(
            "class/{}/sum",
            second["students"][0]["id"].as_str().unwrap()
        ),
        script("sleep 2"),
    );

    let cluster = Cluster::start();
    let task = format!("{}_2", cluster.submit(&bench, ""));
    cluster.wait_until("the task runs", |_| {
        bench.path("grades/shares/2.log").exists()
    });
    cluster.ask("scancel", &[&task]);
    cluster.drain();
    assert!(
        bench
            .read("grades/shares/merge.log")
            .contains("missing 1 share of 3: 2")
    );
    assert!(!bench.path("grades/results.json").exists());

    cluster.submit(&bench, "2");
    cluster.drain();
    assert!(bench.read("grades/shares/merge.log").contains("9 AC"));
    bench.judge(&["grade", "class", "--out", "whole"]).exits(0);
    assert_eq!(
        bench.read("grades/results.json"),
        bench.read("whole/results.json")
    );
}
