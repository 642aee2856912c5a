description: A private Ray on this machine, on loopback
kind: local
