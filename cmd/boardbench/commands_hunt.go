package main

type huntCommands struct{}
