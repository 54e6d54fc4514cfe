apiVersion: v2
name: gitlab
description: A stand-in that has one object of each sort that a CodeInstance's workflow looks at.
version: 9.9.1
